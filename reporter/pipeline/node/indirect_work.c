#include "reporter/pipeline/node/indirect_work.h"

#include <linux/inet_diag.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "common/small_file.h"
#include "reporter/pipeline/node/process.h"
#include "reporter/util/arrays.h"
#include "reporter/util/files.h"

enum {
	STATE_ESTABLISHED = 1, /* the kernel's headers do not export this */
	MAX_DESCENDANTS = 4096
};

void node_survey_clear(struct node_survey *survey)
{
	g_clear_pointer(&survey->children, g_hash_table_unref);
	g_clear_pointer(&survey->tcp_bytes, g_hash_table_unref);
}

static void note_process(const char *name, void *children)
{
	uint32_t pid = (uint32_t)take_number(&name);
	void *parent = GUINT_TO_POINTER(pid ? process_stat_of(pid).parent : 0);

	if (!parent)
		return;
	if (!g_hash_table_contains(children, parent))
		g_hash_table_insert(children, parent, array_new(uint32_t));
	g_array_append_val(g_hash_table_lookup(children, parent), pid);
}

static void note_socket(GHashTable *tcp_bytes, const struct nlmsghdr *message)
{
	const struct inet_diag_msg *socket = NLMSG_DATA(message);
	long left = (long)NLMSG_PAYLOAD(message, sizeof(*socket));

	for (const struct rtattr *attribute = (const void *)(socket + 1); RTA_OK(attribute, left);
	     attribute = RTA_NEXT(attribute, left)) {
		struct tcp_info info = {0};

		if (attribute->rta_type != INET_DIAG_INFO)
			continue;
		memcpy(&info, RTA_DATA(attribute), MIN(RTA_PAYLOAD(attribute), sizeof(info)));
		g_hash_table_insert(
			tcp_bytes, GUINT_TO_POINTER(socket->idiag_inode),
			GSIZE_TO_POINTER(info.tcpi_bytes_acked + info.tcpi_bytes_received));
	}
}

/* This is the query that the command ss makes: see sock_diag(7). */
static void note_sockets(GHashTable *tcp_bytes, uint8_t family)
{
	auto_close int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
	const struct {
		struct nlmsghdr header;
		struct inet_diag_req_v2 body;
	} request = {
		{.nlmsg_len = sizeof(request),
		 .nlmsg_type = SOCK_DIAG_BY_FAMILY,
		 .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
		{.sdiag_family = family,
		 .sdiag_protocol = IPPROTO_TCP,
		 .idiag_ext = 1 << (INET_DIAG_INFO - 1),
		 .idiag_states = 1 << STATE_ESTABLISHED},
	};
	struct nlmsghdr reply[2048];

	if (fd < 0 || send(fd, &request, sizeof(request), 0) < 0)
		return;
	for (long left; (left = recv(fd, reply, sizeof(reply), 0)) > 0;) {
		for (const struct nlmsghdr *message = reply; NLMSG_OK(message, left);
		     message = NLMSG_NEXT(message, left)) {
			if (message->nlmsg_type != SOCK_DIAG_BY_FAMILY)
				return;
			note_socket(tcp_bytes, message);
		}
	}
}

static void take_survey(struct node_survey *survey)
{
	survey->children = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	survey->tcp_bytes = g_hash_table_new(NULL, NULL);
	small_directory_visit("/proc", note_process, survey->children);
	note_sockets(survey->tcp_bytes, AF_INET);
	note_sockets(survey->tcp_bytes, AF_INET6);
}

static double tcp_bytes_of(const struct node_survey *survey, uint32_t pid)
{
	g_autofree char *directory = g_strdup_printf("/proc/%u/fd", pid);
	g_autoptr(GPtrArray) names = files_list(directory, "", NULL);
	double bytes = 0;

	for (unsigned i = 0; names && i < names->len; i++) {
		g_autofree char *link = g_build_filename(directory, names->pdata[i], NULL);
		g_autofree char *target = g_file_read_link(link, NULL);

		if (target && g_str_has_prefix(target, "socket:["))
			bytes += (double)GPOINTER_TO_SIZE(g_hash_table_lookup(
				survey->tcp_bytes, GUINT_TO_POINTER(number_after(target, "["))));
	}
	return bytes;
}

static void add_descendant(struct indirect_work *work, uint32_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/io", pid);
	struct process_stat stat = process_stat_of(pid);
	char text[512];

	small_file_read(path, text, sizeof(text));
	work->cpu_s += (double)(stat.user_time + stat.system_time + stat.children_time) /
		       (double)sysconf(_SC_CLK_TCK);
	work->io_bytes += (double)(number_after(text, "rchar:") + number_after(text, "wchar:"));
}

struct indirect_work indirect_work_of(struct node_survey *survey, uint32_t pid)
{
	g_autoptr(GArray) family = g_array_append_val(array_new(uint32_t), pid);
	struct indirect_work work = {0};

	if (!survey->children)
		take_survey(survey);
	for (unsigned i = 0; i < MIN(family->len, MAX_DESCENDANTS); i++) {
		uint32_t member = g_array_index(family, uint32_t, i);
		const GArray *children =
			g_hash_table_lookup(survey->children, GUINT_TO_POINTER(member));

		if (children)
			g_array_append_vals(family, children->data, children->len);
		if (member != pid)
			add_descendant(&work, member);
		work.tcp_bytes += tcp_bytes_of(survey, member);
	}
	return work;
}
