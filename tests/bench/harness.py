"""What the sections of the benchmark share."""
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
SCRATCH = Path(os.environ["SCRATCH"])
REPORTER = SCRATCH / "mpi-profile"
LIBRARY = SCRATCH / "libmpi-profile.so"
ROUNDS = int(os.environ.get("ROUNDS", 7))  # of whole runs and of streams of jobs

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                  OMPI_MCA_pml="ob1", OMPI_MCA_btl="self,vader", OMP_NUM_THREADS="1",
                  OPENBLAS_NUM_THREADS="1", MPIEXEC_TIMEOUT="600")


class Tool:
    def __init__(self, name, library="", settings=()):
        self.name, self.library, self.settings = name, str(library), dict(settings)
        self.is_ours = library == LIBRARY


BARE = Tool("bare")
OURS = Tool("mpi-profile", LIBRARY)


def ours_with(options):
    return Tool(options, LIBRARY, {"MPI_PROFILE_OPTS": options})


class Launch:
    """One run of an MPI program under a tool, in a directory of its own."""

    def __init__(self, tool, ranks, command, mpi="openmpi", inputs=()):
        self.tool = tool
        self.room = tempfile.TemporaryDirectory(dir=SCRATCH)
        self.spool = tempfile.TemporaryDirectory(dir="/dev/shm")
        self.path = Path(self.room.name)
        for name in inputs:
            (self.path / name).symlink_to(SCRATCH / name)
        settings = dict(tool.settings, LD_PRELOAD=tool.library, MPI_PROFILE_SPOOL=self.spool.name)
        with open(self.path / "out", "w") as out:
            self.process = subprocess.Popen(
                [f"mpirun.{mpi}", "-n", str(ranks), "env", *map("=".join, settings.items()),
                 *map(str, command)], cwd=self.path, stdin=subprocess.DEVNULL, stdout=out,
                stderr=out)

    def finish(self, may_bypass=False):
        """Returns the output. A library of ours that had recorded nothing would be cheap too.

        With may_bypass, the profile may be partial because the program calls MPI past us.
        """
        _, status, usage = os.wait4(self.process.pid, 0)
        self.process.returncode = status
        self.cpu_s = usage.ru_utime + usage.ru_stime
        output = (self.path / "out").read_text()
        assert status == 0, f"{self.tool.name}: {output[-2000:]}"
        if self.tool.is_ours:
            self.profile = json.loads(subprocess.check_output(
                [REPORTER, "show", "--json", self.spool.name]))
            bypassed = may_bypass and self.profile["runs"][0]["caveats"] == ["unseen_calls"]
            assert self.profile["state"] == "complete" or bypassed
        return output


def compile_c(name, compiler="cc", *flags):
    subprocess.run([compiler, "-O2", "-D_GNU_SOURCE", f"-I{BENCH.parent.parent}", "-o", name,
                    BENCH / (name.split(".")[0] + ".c"), *flags], check=True)
    return SCRATCH / name


def figures(output):
    """The lines "= NAME: NUMBER..." of a program's output."""
    rows = [line[2:].split(":") for line in output.splitlines() if line.startswith("= ")]
    return {name: [float(word) for word in numbers.split()] for name, numbers in rows}


def spread(values, digits=2):
    if len(values) == 1:
        return f"{values[0]:.{digits}f}"
    low, middle, high = statistics.quantiles(values, method="inclusive")
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def heading(title, target):
    print(f"\n{title}; target {target}", flush=True)


def row(name, values, digits=2, note=""):
    print(f"  {name:<48}{spread(values, digits):<28}{note}".rstrip(), flush=True)


def ratios(values, bases):
    return [value / base for value, base in zip(values, bases)]


def shuffled(items, round_number):
    """A run's time depends a little on what has run before it."""
    return random.Random(round_number).sample(items, len(items))


def instructions(tool, ranks, command, inputs=()):
    """Those that the ranks execute, by module. Callgrind does not mind the machine's noise."""
    launch = Launch(tool, ranks, [
        "valgrind", "--tool=callgrind", "--compress-strings=no", "--compress-pos=no",
        "--callgrind-out-file=counts.%p", *command], inputs=inputs)
    launch.finish()
    counts = {}
    for path in launch.path.glob("counts.*"):
        module, is_call = "", False
        for line in path.read_text().splitlines():
            if line.startswith("ob="):
                module = Path(line[3:]).name
            elif line[:1].isdigit() and not is_call:
                counts[module] = counts.get(module, 0) + int(line.split()[1])
            is_call = line.startswith("calls=")
    return counts
