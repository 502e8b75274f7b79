/* Slurm's daemons can listen on every address or on the host's, but not on loopback alone.
 * Preloaded into them, this keeps a cluster that has no network namespace off the network. */
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, __CONST_SOCKADDR_ARG address, socklen_t length)
{
	const struct sockaddr *wanted = address.__sockaddr__;
	struct sockaddr_in local;

	if (wanted->sa_family != AF_INET || length < sizeof(local))
		return (int)syscall(SYS_bind, fd, wanted, length);
	memcpy(&local, wanted, sizeof(local));
	local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	return (int)syscall(SYS_bind, fd, &local, sizeof(local));
}
