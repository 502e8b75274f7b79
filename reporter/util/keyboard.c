#include "reporter/util/keyboard.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <termios.h>

#include "reporter/util/files.h"

/* Also returns at a signal that SIGNAL_FD reports, and leaves that pending. */
static bool read_keys_until(int64_t deadline_us, int signal_fd)
{
	struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {signal_fd, POLLIN, 0}};

	for (int64_t left_us;
	     (left_us = deadline_us - g_get_monotonic_time()) > 0 && !sources[1].revents;) {
		char key;

		if (poll(sources, 2, (int)(left_us / 1000) + 1) > 0 && sources[0].revents &&
		    (read(STDIN_FILENO, &key, 1) != 1 || g_ascii_tolower(key) == 'q'))
			return true;
	}
	return false;
}

bool keyboard_await_quit(double seconds)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
	int64_t length_us = (int64_t)(seconds * G_USEC_PER_SEC);
	struct termios usual, unbuffered;
	sigset_t held, before;
	bool has_quit;
	int signal_fd;

	if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &usual) < 0) {
		g_usleep((gulong)length_us);
		return false;
	}
	sigemptyset(&held);
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
		sigaddset(&held, signals[i]);
	sigprocmask(SIG_BLOCK, &held, &before);
	signal_fd = signalfd(-1, &held, SFD_CLOEXEC);
	unbuffered = usual;
	unbuffered.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	unbuffered.c_cc[VMIN] = 1;
	tcsetattr(STDIN_FILENO, TCSANOW, &unbuffered);
	has_quit = read_keys_until(g_get_monotonic_time() + length_us, signal_fd);
	tcsetattr(STDIN_FILENO, TCSANOW, &usual);
	files_close(&signal_fd);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return has_quit;
}
