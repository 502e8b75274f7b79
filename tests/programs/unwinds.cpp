// Leaves MPI_Send three times by an exception from an error handler, and once by the cancellation
// of its thread, and then makes a barrier from deeper in the stack. Each handler takes 0.1 s.
// Before each of those calls, the same one succeeds 101 times, so that the interposer caches it.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <cstdio>
#include <mpi.h>
#include <pthread.h>
#include <unistd.h>

namespace
{
struct Guard {
	Guard() = default;
	Guard(const Guard &) = delete;
	Guard &operator=(const Guard &) = delete;
	~Guard()
	{
		std::puts("unwound");
	}
};

bool cancels;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's type
void leave(MPI_Comm *, int *code, ...)
{
	usleep(100000);
	if (!cancels)
		throw int{*code};
	pthread_cancel(pthread_self());
	pthread_testcancel();
}

void *fail(void *)
{
	Guard guard;

	for (volatile int tag = 100; tag >= -1; tag = tag - 1)
		MPI_Send(nullptr, 0, MPI_INT, MPI_PROC_NULL, tag < 0 ? -7 : tag, MPI_COMM_SELF);
	return nullptr;
}

__attribute__((noinline)) void synchronise_from_far_down()
{
	volatile char untouched[1 << 16];

	untouched[0] = static_cast<char>(MPI_Barrier(MPI_COMM_WORLD));
}
} // namespace

int main(int argc, char **argv)
{
	MPI_Errhandler handler;
	pthread_t thread;
	void *result;
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
	MPI_Comm_create_errhandler(leave, &handler);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
	for (int i = 0; i < 3; i++) {
		try {
			fail(nullptr);
		} catch (int) {
			std::puts("caught");
		}
	}
	cancels = true;
	pthread_create(&thread, nullptr, fail, nullptr);
	pthread_join(thread, &result);
	std::puts(result == PTHREAD_CANCELED ? "cancelled" : "returned");
	synchronise_from_far_down();
	return MPI_Finalize();
}
