"""The watcher's CPU time beside 128 ranks. WATCHED_MINUTES=2 makes the run shorter."""
import os
import subprocess
import time
from pathlib import Path

from harness import LIBRARY, REPORTER, SCRATCH, compile_c, heading, row

RANKS = 128
MINUTES = int(os.environ.get("WATCHED_MINUTES", 10))


def find_watcher():
    """It leaves its parent, but is the only one that runs our copy of the reporter."""
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if (path.read_text().split("\0")[1:2] == ["watch"]
                    and (path.parent / "exe").samefile(REPORTER)):
                return path.parent
        except OSError:
            continue


def cpu_s(process):
    return sum(int(path.read_text().split()[0]) for path in process.glob("task/*/schedstat")) / 1e9


def measure(peers):
    heading(f"The watcher's CPU time beside {RANKS} ranks, in % of one core", 0.05)
    Path("watcher.conf").write_text(f"Library={LIBRARY}\n")
    run = subprocess.Popen(
        [REPORTER, "run", "--", "mpirun.openmpi", "--oversubscribe", "-n", str(RANKS),
         compile_c("idle_ranks", "mpicc.openmpi"), str(60 * MINUTES + 5)],
        env=dict(os.environ, MPI_PROFILE_CONF=SCRATCH / "watcher.conf",
                 MPIEXEC_TIMEOUT=str(60 * MINUTES + 600)),
        stderr=subprocess.PIPE, text=True)
    while not Path("ready").exists():
        assert run.poll() is None, run.stderr.read()
        time.sleep(0.1)
    watcher = find_watcher()
    totals_s = [0]
    for minute in range(1, MINUTES + 1):
        time.sleep(60)
        totals_s.append(cpu_s(watcher))
        row(f"in minute {minute}", [100 * (totals_s[-1] - totals_s[-2]) / 60], 3)
    row(f"over these {MINUTES} minutes", [100 * totals_s[-1] / (60 * MINUTES)], 3)
    assert f"{RANKS} ranks on 1 node" in run.communicate()[1] and run.returncode == 0
