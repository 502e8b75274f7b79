#include "interposer/lifecycle/tcp.h"

#include <linux/tcp.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "interposer/util/system.h"

#define RDMA_DEVICES "/sys/class/infiniband"

enum {
	MAX_INTERFACES = 64,
	MAX_RDMA_PORTS = 4,
	IPV4_IN_IPV6 = 12, /* where an IPv4 address lies in its IPv6 form */
};

/* The connections of one kind. */
struct connections {
	uint64_t sent_bytes, received_bytes;
	/* These describe the one that has sent most. */
	uint64_t most_bytes;
	struct in6_addr address;
	int fd;
};

struct survey {
	struct connections on_node, off_node;
};

static struct survey at_start;

/* Sets ADDRESS to one end of the connection FD, in IPv6 form. CALL is SYS_getsockname or
 * SYS_getpeername. */
static bool get_address(long call, int fd, struct in6_addr *address)
{
	union {
		struct sockaddr_in ipv4;
		struct sockaddr_in6 ipv6;
	} end = {0};
	socklen_t size_bytes = sizeof(end);

	if (syscall(call, fd, &end, &size_bytes) < 0)
		return false;
	*address = end.ipv6.sin6_addr;
	if (end.ipv4.sin_family == AF_INET) {
		*address = (struct in6_addr){.s6_addr = {[10] = 0xff, [11] = 0xff}};
		memcpy(address->s6_addr + IPV4_IN_IPV6, &end.ipv4.sin_addr, sizeof(struct in_addr));
	}
	return true;
}

static void add_descriptor(const char *name, void *data)
{
	struct survey *survey = data;
	int fd = parse_decimal(name);
	struct tcp_info info = {0}; /* an old kernel leaves the counters of bytes alone */
	socklen_t size_bytes = sizeof(info);
	struct in6_addr own, peer;
	struct connections *kind;

	if (getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size_bytes) < 0 ||
	    !get_address(SYS_getsockname, fd, &own) || !get_address(SYS_getpeername, fd, &peer))
		return;
	kind = memcmp(&own, &peer, sizeof(own)) == 0 ||
			       (IN6_IS_ADDR_V4MAPPED(&peer) &&
				peer.s6_addr[IPV4_IN_IPV6] == IN_LOOPBACKNET)
		       ? &survey->on_node
		       : &survey->off_node;
	kind->sent_bytes += info.tcpi_bytes_acked;
	kind->received_bytes += info.tcpi_bytes_received;
	if (info.tcpi_bytes_acked > kind->most_bytes) {
		kind->most_bytes = info.tcpi_bytes_acked;
		kind->address = own;
		kind->fd = fd;
	}
}

static struct survey survey_sockets(void)
{
	struct survey survey = {0};

	small_directory_visit("/proc/self/fd", add_descriptor, &survey);
	return survey;
}

static void name_ipv4_interface(const struct connections *kind, char name[IFNAMSIZ])
{
	struct ifreq list[MAX_INTERFACES] = {0};
	struct ifconf request = {.ifc_len = sizeof(list), .ifc_req = list};

	if (syscall(SYS_ioctl, kind->fd, SIOCGIFCONF, &request) < 0)
		return;
	for (size_t i = 0; i < (size_t)request.ifc_len / sizeof(*list); i++)
		if (memcmp(&((struct sockaddr_in *)&list[i].ifr_addr)->sin_addr,
			   kind->address.s6_addr + IPV4_IN_IPV6, sizeof(struct in_addr)) == 0)
			snprintf(name, IFNAMSIZ, "%s", list[i].ifr_name);
}

/* A line of /proc/net/if_inet6 starts with an address in hexadecimal, and ends with the name. */
static void name_ipv6_interface(const struct connections *kind, char name[IFNAMSIZ])
{
	char digits[2 * sizeof(kind->address) + 1];
	char text[4096];
	char *line;

	for (size_t i = 0; i < sizeof(kind->address); i++)
		snprintf(digits + 2 * i, 3, "%02x", kind->address.s6_addr[i]);
	small_file_read("/proc/net/if_inet6", text, sizeof(text));
	line = strstr(text, digits);
	if (!line)
		return;
	line[strcspn(line, "\n")] = '\0';
	if (strchr(line, ' '))
		snprintf(name, IFNAMSIZ, "%s", strrchr(line, ' ') + 1);
}

/* A connection that has been closed takes its bytes with it, so a total can fall. */
static uint64_t growth(uint64_t before, uint64_t now)
{
	return now > before ? now - before : 0;
}

static void describe(const struct connections *before, const struct connections *now,
		     struct rank_tcp_traffic *traffic)
{
	traffic->sent_bytes = growth(before->sent_bytes, now->sent_bytes);
	traffic->received_bytes = growth(before->received_bytes, now->received_bytes);
	if (traffic->sent_bytes && IN6_IS_ADDR_V4MAPPED(&now->address))
		name_ipv4_interface(now, traffic->interface);
	else if (traffic->sent_bytes)
		name_ipv6_interface(now, traffic->interface);
}

static void note_if_active(const char *device, void *data)
{
	struct rank_tcp *tcp = data;
	char path[sizeof(RDMA_DEVICES) + NAME_MAX + 32];
	char state[32];

	for (int port = 1; port <= MAX_RDMA_PORTS && !tcp->rdma_device[0]; port++) {
		snprintf(path, sizeof(path), RDMA_DEVICES "/%s/ports/%d/state", device, port);
		small_file_read(path, state, sizeof(state));
		if (strstr(state, "ACTIVE"))
			snprintf(tcp->rdma_device, sizeof(tcp->rdma_device), "%.31s", device);
	}
}

void tcp_start(void)
{
	at_start = survey_sockets();
}

void tcp_measure(struct rank_tcp *tcp)
{
	struct survey now = survey_sockets();

	describe(&at_start.on_node, &now.on_node, &tcp->on_node);
	describe(&at_start.off_node, &now.off_node, &tcp->off_node);
	if (tcp->off_node.sent_bytes)
		small_directory_visit(RDMA_DEVICES, note_if_active, tcp);
}
