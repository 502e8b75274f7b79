"""Real programs on two ranks, bare and under each tool."""
import contextlib
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import (BARE, BENCH, LIBRARY, OURS, ROUNDS, Launch, Tool, heading, instructions,
                     ours_with, ratios, row, shuffled)

TURN_S = 0.04
AGAIN = Tool("bare again, for the noise")
PROGRAMS = BENCH.parent / "programs"
MPI_MODULES = re.compile("libmpi[.]|libopen-|mca_|libpmix|libhwloc|libevent")


def ranks_of(launch):
    """Not every kernel lists a process's children in /proc."""
    found = subprocess.run(["pgrep", "-P", str(launch.process.pid)], capture_output=True)
    return [int(pid) for pid in found.stdout.split()]


def has_started(launch, marker):
    return marker in (launch.path / "out").read_text()


def is_running(launch):
    flags = os.WEXITED | os.WNOHANG | os.WNOWAIT
    return not os.waitid(os.P_PID, launch.process.pid, flags)


def signal_ranks(launch, number):
    for pid in launch.ranks:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def take_turns(tools, command, inputs, marker):
    """The CPU time of each tool's run. The runs take short turns on the machine, so that all see
    the same noise. Ranks spin while they wait, so their CPU time is their length."""
    launches = []
    for tool in tools:
        launches.append(Launch(tool, 2, command, inputs=inputs))
        while is_running(launches[-1]) and not has_started(launches[-1], marker):
            time.sleep(0.002)
        launches[-1].ranks = ranks_of(launches[-1])
        assert len(launches[-1].ranks) == 2
        signal_ranks(launches[-1], signal.SIGSTOP)
    while running := [launch for launch in launches if is_running(launch)]:
        for launch in running:
            signal_ranks(launch, signal.SIGCONT)
            time.sleep(TURN_S)
            signal_ranks(launch, signal.SIGSTOP)
    for launch in launches:
        launch.finish()
    return [launch.cpu_s for launch in launches]


def compare(tools, command, inputs, marker, short_command):
    tools = [BARE, AGAIN] + tools
    rounds = []
    for number in range(ROUNDS):
        order = shuffled(tools, number)
        rounds.append(dict(zip(order, take_turns(order, command, inputs, marker))))
    for tool in tools[1:]:
        row(tool.name, [times[tool] / times[BARE] for times in rounds], 3)
    counts = instructions(OURS, 2, short_command, inputs)
    own = counts.pop(LIBRARY.name)
    rest = sum(count for module, count in counts.items() if not MPI_MODULES.match(module))
    row("mpi-profile, by instructions outside MPI", [1 + own / rest], 5,
        f"{own:,} on {rest:,}")


def measure_lammps(peers):
    heading("LAMMPS, over bare", "1.005, and 1.02 with sample")
    text = (PROGRAMS / "in.melt").read_text()
    Path("in.melt").write_text(re.sub(r"run +500", "run ${steps}", text))
    command = ["lmp", "-in", "in.melt", "-log", "none", "-var", "steps"]
    compare([OURS, ours_with("sample")] + peers, command + [1000], ["in.melt"], "LAMMPS (",
            command + [60])


def measure_gromacs(peers):
    heading("GROMACS, over bare", 1.005)
    for name in ("water.top", "water.mdp"):
        shutil.copy(PROGRAMS / name, ".")
    for step in ("genconf -f /usr/share/gromacs/top/spc216.gro -nbox 2 -o conf.gro",
                 "grompp -f water.mdp -p water.top"):
        subprocess.run(["gmx", *step.split()], check=True, capture_output=True)
    command = "gmx_mpi mdrun -reprod -dlb no -notunepme -pin off -noconfout -nsteps".split()
    compare([OURS] + peers, command + [1000], ["topol.tpr"], "Reading file", command + [20])


def measure_openfoam(peers):
    heading("OpenFOAM, over bare", 1.005)
    os.environ["WM_PROJECT_DIR"] = "/usr/share/openfoam"
    for case in "long", "short":
        subprocess.run([PROGRAMS / "cavity.sh", case, "even"], check=True, capture_output=True)
    settings = Path("short/system/controlDict")
    settings.write_text(settings.read_text().replace("endTime 0.04", "endTime 0.002"))
    command = ["icoFoam", "-parallel", "-case"]
    compare([OURS] + peers, command + ["long"], ["long", "short"], "Create time",
            command + ["short"])


def random_access_s(tool):
    """Seconds for each update. HPCC cuts a slow run short."""
    launch = Launch(tool, 2, ["hpcc"], inputs=["hpccinf.txt"])
    launch.finish()
    results = (launch.path / "hpccoutf.txt").read_text()
    assert "MPIRandomAccess_Errors=0" in results
    return 1 / float(re.search(r"^MPIRandomAccess_GUPs=(\S+)", results, re.M)[1])


def measure_hpcc(peers):
    heading("HPCC's MPIRandomAccess, over bare", 1.12)
    text = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt").read_text()
    text = re.sub(r"\d+( +Ns)", r"1100\1", text)
    Path("hpccinf.txt").write_text(re.sub(r"\d+( +Ps)", r"1\1", text))
    # A run is short, and cannot take turns with others, so it takes many.
    tools = [BARE, AGAIN, OURS] + peers
    times = {tool: [] for tool in tools}
    for number in range(12 * ROUNDS):
        for tool in shuffled(tools if number < ROUNDS else tools[:3], number):
            times[tool].append(random_access_s(tool))
    for tool in tools[1:]:
        row(tool.name, ratios(times[tool], times[BARE]))


def measure(peers):
    measure_hpcc(peers)
    measure_lammps(peers)
    measure_gromacs(peers)
    measure_openfoam(peers)
