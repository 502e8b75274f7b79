"""The instructions that we add to single calls. They are the same on every machine."""
import re

from calls import MPIS, POLL, build
from harness import OURS, Launch, compile_c, figures, heading, row

CALLS = 12800  # in a batch of call_cost.c
ROUNDS = 24


def start(mpi, ranks, *names):
    return Launch(OURS, ranks, [
        "valgrind", "--tool=callgrind", "--callgrind-out-file=counts.%p",
        "--zero-before=ns_per_call", "--dump-after=ns_per_call", f"../{mpi}", f"../{mpi}.so",
        ROUNDS, *names], mpi)


def added(launch):
    """For each case, the instructions that a wrapped call has more than a bare one.

    The first rounds fill the caches and the samples for the analysis of waiting. A round in which
    the host has held the process up costs more too, since that looks like a long call. The least of
    the rounds is therefore the usual cost.
    """
    names = [name for name in figures(launch.finish(may_bypass=True)) if name != "calls"]
    clock_s = launch.profile["runs"][0]["elapsed_seconds"]
    assert 10 * clock_s < launch.cpu_s, "slow_clock.c has had no effect"
    counts = min(launch.path.glob("counts.*.1"))  # any rank will do
    totals = [int(re.search(r"^summary: (\d+)", counts.with_suffix(f".{number}").read_text(),
                            re.M)[1]) for number in range(1, 3 * ROUNDS * len(names) + 1)]
    batches = [totals[first:first + 3 * ROUNDS] for first in range(0, len(totals), 3 * ROUNDS)]
    return {name: (min(each[2::3]) - min(each[1::3])) / CALLS for name, each in zip(names, batches)}


def measure(peers):
    heading("Instructions added to a call", "70, or 110 for MPI_Sendrecv, or 20 for a poll")
    slow_clock = compile_c("slow_clock.o", "cc", "-c")
    for mpi in MPIS:
        build(mpi, slow_clock)
    launches = {mpi: start(mpi, 1) for mpi in MPIS}
    for mpi, launch in launches.items():
        for name, count in added(launch).items():
            row(f"{mpi}: {name}", [count], 0)
    # Only a run of several ranks keeps excerpts, and an excerpt stays open while a rank polls.
    row("mpich: MPI_Iprobe in an open excerpt", [added(start("mpich", 2, POLL))[POLL]], 0)
