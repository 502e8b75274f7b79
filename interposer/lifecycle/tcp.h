/* Finds out how much the rank has sent over TCP, by asking each of its sockets (TCP_INFO). That
 * shows the transport of any MPI, without asking the MPI. The sockets are not changed. */
#pragma once

#include "common/rank_usage.h"

/* Notes what the connections have carried so far, which is the traffic of MPI's start. */
void tcp_start(void);

/* Sets TCP to what the open connections have carried since tcp_start(). */
void tcp_measure(struct rank_tcp *tcp);
