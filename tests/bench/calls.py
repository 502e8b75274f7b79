"""What a tool adds to single calls, and to a ping-pong."""
import re
import shutil
import subprocess
from statistics import mean, median

from harness import BARE, OURS, Launch, compile_c, figures, heading, ours_with, ratios, row

MPIS = ("openmpi", "mpich")
USUAL = "MPI_Sendrecv, 8 bytes"
POLL = "MPI_Iprobe, nothing there"


def build(mpi, *objects):
    # The bare calls go through a pointer, so the others must not pay for a jump in the PLT either.
    compile_c("call_cost.o", f"mpicc.{mpi}", "-c", "-fno-plt")
    subprocess.run([f"mpif90.{mpi}", "-o", mpi, "call_cost.o", *objects, "-ldl"], check=True)
    libraries = subprocess.check_output(["ldd", mpi], text=True)
    shutil.copy(re.search(r"/\S*(mpifh|mpichfort)\S*", libraries)[0], f"{mpi}.so")


def cost(tool, mpi, *names):
    """For each case, the ratios of its rounds, and a note."""
    rounds = 201 if tool.is_ours else 21
    launch = Launch(tool, 1, [f"../{mpi}", f"../{mpi}.so", rounds, *names], mpi)
    # The bare Fortran calls go through a library that is opened with RTLD_DEEPBIND. The count
    # below shows that every other call was recorded.
    found = figures(launch.finish(may_bypass=True))
    if tool.is_ours:
        functions = launch.profile["runs"][0]["functions"]
        assert sum(each["count"] for each in functions) == found["calls"][0]
    del found["calls"]
    return launch, {
        name: (ratios(numbers[2::3], numbers[::3]),
               f"{median(numbers[2::3]):.1f} ns on {median(numbers[1::3]):.1f};"
               f" unit {median(numbers[::3]):.1f}", numbers)
        for name, numbers in found.items()}


def show(label, result):
    row(label, result[0], note=result[1])


def measure_own_share(mpi):
    """MPI_Bcast's time in the profile, less what it takes bare."""
    launch, results = cost(OURS, mpi, "MPI_Bcast, 8 bytes")
    numbers = results["MPI_Bcast, 8 bytes"][2]
    function, = [each for each in launch.profile["runs"][0]["functions"]
                 if each["name"] == "MPI_Bcast"]
    own_ns = 1e9 * function["seconds"] / function["count"] - mean(numbers[1::3])
    row(mpi, [own_ns / (mean(numbers[::3]) / 2)], note=f"{own_ns:.1f} ns")


def measure_ping_pong(label, tool, mpi, case="ping-pong"):
    command = [f"../{mpi}", f"../{mpi}.so", 201 if tool in (OURS, BARE) else 21, case]
    numbers = figures(Launch(tool, 2, command, mpi).finish())[case]
    row(label, [1 + ratio for ratio in ratios(numbers[2::3], numbers[1::3])],
        note=f"bare {median(numbers[1::3]):.0f} ns one way")


def measure(peers):
    for mpi in MPIS:
        build(mpi)
    ours = {mpi: cost(OURS, mpi)[1] for mpi in MPIS}
    theirs = {peer.name: cost(peer, "openmpi", USUAL, POLL)[1] for peer in peers}
    for title, target, wanted in (("a call", 1.25, USUAL), ("a polling call", 0.4, POLL)):
        heading(f"Added to {title}, over two counter reads", target)
        for mpi in MPIS:
            for name, result in ours[mpi].items():
                if ("nothing" in name) == (wanted == POLL):
                    show(f"{mpi}: {name}", result)
        for name, results in theirs.items():
            show(f"{name}: {wanted}", results[wanted])
    if peers:
        heading("Added to a call, over what the cheapest peer adds", 0.5)
        row(USUAL, [median(ours["openmpi"][USUAL][0])
                    / min(median(results[USUAL][0]) for results in theirs.values())])
    for options, target, names in (("depth=4", 6, [USUAL]), ("trace", 2.5, [])):
        heading(f"Added to a call with {options}, the same unit", target)
        for mpi in MPIS:
            for name, result in cost(ours_with(options), mpi, *names)[1].items():
                show(f"{mpi}: {name}", result)
    heading("Our cost that is reported as MPI time, in counter reads a call", 1)
    for mpi in MPIS:
        measure_own_share(mpi)
    heading("8-byte ping-pong, over bare", 1.08)
    for mpi in MPIS:
        measure_ping_pong(mpi, OURS, mpi)
        measure_ping_pong(f"{mpi}: the counter reads alone", BARE, mpi, "clocked ping-pong")
    for peer in peers:
        measure_ping_pong(peer.name, peer, "openmpi")
