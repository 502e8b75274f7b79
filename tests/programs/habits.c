/* habits NAME does something that a profiler could spoil, between two barriers, and prints what it
 * sees. */
#include <errno.h>
#include <fenv.h>
#include <mpi.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void send_to(int rank)
{
	MPI_Send(NULL, 0, MPI_INT, rank, 0, MPI_COMM_SELF);
}

static void keep_errno(void)
{
	for (int i = 0; i < 2; i++) {
		MPI_Request request;
		int seen;

		errno = EDOM;
		send_to(MPI_PROC_NULL);
		MPI_Pcontrol(1);
		seen = errno;
		MPI_Send_init(&seen, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
		printf("%d %d\n", seen, errno);
		MPI_Request_free(&request);
	}
}

static void fork_child(void)
{
	int status = -1;

	send_to(MPI_PROC_NULL);
	if (fork() == 0) {
		send_to(MPI_PROC_NULL);
		MPI_Pcontrol(2);
		_exit(3);
	}
	wait(&status);
	printf("child: %d\n", status);
}

static void run_commands(void)
{
	printf("system: %d\n", system("ls /proc/self/fd | wc -l; exit 4"));
	if (fork() == 0)
		execlp("echo", "echo", "from exec", NULL);
	wait(NULL);
}

static void become_echo(void)
{
	execlp("echo", "echo", "replaced", NULL);
}

static void clear_environment(void)
{
	clearenv();
	send_to(MPI_PROC_NULL);
}

/* Even an inexact result is fatal here. */
static void trap_arithmetic(void)
{
	double value = 0;

	feclearexcept(FE_ALL_EXCEPT);
	feenableexcept(FE_ALL_EXCEPT);
	for (int i = 0; i < 2; i++) {
		MPI_Bcast(&value, 1, MPI_DOUBLE, 0, MPI_COMM_SELF);
		MPI_Pcontrol(i);
	}
	fedisableexcept(FE_ALL_EXCEPT);
	printf("raised: %d\n", fetestexcept(FE_ALL_EXCEPT));
}

static jmp_buf way_back;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's type */
static void jump_back(MPI_Comm *comm, int *code, ...)
{
	longjmp(way_back, 1);
}

static void leave_by_longjmp(void)
{
	MPI_Errhandler handler;

	MPI_Comm_create_errhandler(jump_back, &handler);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
	for (volatile int i = 0; i < 3; i++)
		if (!setjmp(way_back))
			send_to(99);
	puts("back");
}

static void show_process(void)
{
	char line[256];
	FILE *status = fopen("/proc/self/status", "r");

	while (status && fgets(line, sizeof(line), status))
		if (strstr(line, "Threads") || strstr(line, "SigBlk") || strstr(line, "SigCgt"))
			fputs(line, stdout);
}

static void finalize(void)
{
	MPI_Barrier(MPI_COMM_WORLD);
	MPI_Finalize();
	fputs("finalized\n", stdout);
}

static void leave_by_exit(void)
{
	atexit(finalize);
	exit(5);
}

static const struct {
	const char *name;
	void (*act)(void);
} habits[] = {
	{"errno", keep_errno},		 {"fork", fork_child},
	{"system", run_commands},	 {"exec", become_echo},
	{"clearenv", clear_environment}, {"traps", trap_arithmetic},
	{"longjmp", leave_by_longjmp},	 {"process", show_process},
	{"atexit", leave_by_exit},
};

int main(int argc, char **argv)
{
	setbuf(stdout, NULL);
	MPI_Init(&argc, &argv);
	MPI_Barrier(MPI_COMM_WORLD);
	for (size_t i = 0; i < sizeof(habits) / sizeof(habits[0]); i++)
		if (strcmp(argv[1], habits[i].name) == 0)
			habits[i].act();
	finalize();
	return 0;
}
