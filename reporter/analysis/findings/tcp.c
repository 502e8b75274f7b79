/* The rule for the kind tcp: MPI's messages go over TCP, though there is a faster way. */
#include "reporter/analysis/findings/analysis.h"

/* What the calls of a run have handed to MPI, other than for files. */
struct payload {
	double bytes, calls;
};

static struct payload payload_of(const struct run *run)
{
	struct payload payload = {0};

	pointers_for_each(const struct call_site, site, run->sites) {
		enum call_class class = function_class(site->name);

		if (class == CALL_FILE || class == CALL_POLL)
			continue;
		payload.bytes += (double)site->stats.bytes;
		payload.calls += (double)site->stats.count;
	}
	return payload;
}

/* Returns TCP_BYTES if they seem to be MPI's messages of that LOCALITY, and otherwise 0. */
static double bytes_of_mpi(const struct run *run, struct payload payload, uint64_t tcp_bytes,
			   enum locality locality)
{
	double bytes = (double)tcp_bytes;

	if (bytes < TCP_MIN_BYTES ||
	    bytes > TCP_MAX_FACTOR * (payload.bytes + TCP_HEADER_BYTES * payload.calls))
		return 0;
	if (run->matrix.links &&
	    bytes < TCP_MIN_MESSAGES_SHARE *
			    (double)matrix_traffic(run).by_locality[locality].bytes)
		return 0;
	return bytes;
}

static const char *advise(const struct run *run, bool is_on_node)
{
	bool is_old = g_str_has_prefix(run->mpi, "Open MPI 4") ||
		      g_str_has_prefix(run->mpi, "Open MPI 3");

	if (g_str_has_prefix(run->mpi, "Open MPI") && is_on_node)
		return is_old ? "Let MPI use shared memory: set OMPI_MCA_btl=self,vader,tcp, or "
				"unset "
				"that variable. If it uses UCX, set UCX_TLS=all."
			      : "Let MPI use shared memory: set OMPI_MCA_btl=self,sm,tcp, or unset "
				"that variable. If it uses UCX, set UCX_TLS=all.";
	if (g_str_has_prefix(run->mpi, "Open MPI"))
		return "Set OMPI_MCA_pml=ucx and UCX_TLS=all. If that fails, this MPI was built "
		       "without support for the device, so use the cluster's own.";
	if (is_on_node)
		return "Let MPI use shared memory: set MPIR_CVAR_NOLOCAL=0 and UCX_TLS=all, or "
		       "I_MPI_FABRICS=shm:ofi for Intel MPI.";
	return "Set UCX_TLS=all if this MPI uses UCX, or FI_PROVIDER=verbs if it uses libfabric. "
	       "If "
	       "that fails, it was built without support for the device, so use the cluster's own.";
}

/* The transfer is put down to TCP in proportion to the bytes. */
void find_tcp(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	const struct run_time *time = &analysis->run_budget->time;
	struct payload payload = payload_of(run);
	double on_node = bytes_of_mpi(run, payload, run->tcp.on_node_bytes, LOCALITY_ON_NODE);
	double off_node =
		run->tcp.beside_rdma_bytes && run_host_count(run) > 1
			? bytes_of_mpi(run, payload, run->tcp.beside_rdma_bytes, LOCALITY_OFF_NODE)
			: 0;
	double all_bytes = MAX(payload.bytes,
			       (double)run->tcp.on_node_bytes + (double)run->tcp.off_node_bytes);
	double transfer_s = time->seconds[SHARE_TRANSFER] / run->ranks->len;
	bool is_on_node = on_node > off_node;
	const char *interface =
		is_on_node ? run->tcp.on_node_interface : run->tcp.off_node_interface;
	double lost_s =
		on_node + off_node > 0 ? transfer_s * MIN((on_node + off_node) / all_bytes, 1) : 0;

	if (!loss_is_notable(analysis, lost_s))
		return;
	add_finding(analysis, lost_s, NULL, NULL,
		    analysis_printf(
			    analysis, "MPI sent %s over TCP%s%s %s. Transfers take %s of the run.",
			    byte_size(analysis->out, (uint64_t)MAX(on_node, off_node)),
			    interface ? " on the interface " : "",
			    printable(analysis->out, interface ?: ""),
			    is_on_node
				    ? "between ranks of one node, which could share memory"
				    : analysis_printf(
					      analysis,
					      "between nodes, though their RDMA device %s is "
					      "working",
					      printable(analysis->out, run->tcp.rdma_device ?: "")),
			    describe_share(analysis, transfer_s / analysis->duration_s)),
		    advise(run, is_on_node));
}
