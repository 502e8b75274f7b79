"""Streams of short jobs on a private cluster. Each job has the node to itself, and so waits for
the epilog of the last. The file is also the command that runs on the cluster."""
import os
import subprocess
import time
from pathlib import Path
from statistics import median

from harness import (BENCH, LIBRARY, REPORTER, ROUNDS, SCRATCH, compile_c, heading, ratios, row,
                     shuffled)

JOBS = 30
CONFIG = SCRATCH / "jobs.conf"
PLUGINS = {"empty": f"optional {SCRATCH}/empty_plugin.so",
           "ours": f"optional {SCRATCH}/spank_mpi_profile.so config={CONFIG}"}


def summary_count():
    fields = subprocess.check_output("sacct -nPXa -o SystemComment".split(), text=True)
    return fields.count("mpi1:")


def configure(*lines):
    CONFIG.with_suffix(".new").write_text("\n".join([
        f"StoreDir={SCRATCH}/store", f"SpoolDir={SCRATCH}/cluster/local/spool",
        f"Library={LIBRARY}", f"Reporter={REPORTER}", *lines]))
    CONFIG.with_suffix(".new").replace(CONFIG)


def stream_s(plugin, default, arguments):
    Path(os.environ["CLUSTER"], "etc/plugstack.conf").write_text(PLUGINS[plugin] + "\n")
    configure(f"Default={default}")
    expected = summary_count() + JOBS * ("--mpi-profile" in arguments)
    start_s = time.monotonic()
    for _ in range(JOBS):
        subprocess.run(["srun", "--quiet", "--exclusive", "-w", "n1", *arguments], check=True,
                       capture_output=True)
    length_s = time.monotonic() - start_s
    while summary_count() < expected:
        assert time.monotonic() < start_s + 120, "some summaries are missing"
        time.sleep(0.2)
    return length_s


def on_cluster():
    subprocess.run([REPORTER, "init"], check=True, capture_output=True)
    plain = ["printenv", "PATH"]
    mpi = ["--mpi=pmix", "-n2", SCRATCH / "sites"]
    streams = {
        "empty": ("empty", "off", plain),
        "plain": ("ours", "off", plain),
        "plain, by default": ("ours", "on", ["printenv", "MPI_PROFILE_SPOOL"]),
        "plain, asked": ("ours", "off", ["--mpi-profile"] + plain),
        "mpi": ("ours", "off", mpi),
        "mpi, asked": ("ours", "off", ["--mpi-profile"] + mpi),
    }
    stream_s(*streams["empty"])  # the daemons' first jobs are slower
    times = {name: [] for name in streams}
    for number in range(ROUNDS):
        for name in shuffled(list(streams), number):
            times[name].append(stream_s(*streams[name]))

    def show(label, name, base):
        row(label, ratios(times[name], times[base]),
            note=f"on {1000 * median(times[base]) / JOBS:.0f} ms a job")

    heading("A stream of short unprofiled jobs, over an empty plugin with an epilog hook", 1.05)
    show("without MPI", "plain", "empty")
    heading("The same jobs profiled, over unprofiled", 1.15)
    show("two ranks with 200 sites", "mpi, asked", "mpi")
    show("without MPI, by the site's default", "plain, by default", "plain")
    show("without MPI, with --mpi-profile", "plain, asked", "plain")


def measure(peers):
    compile_c("empty_plugin.so", "cc", "-shared", "-fPIC")
    compile_c("sites", "mpicc.openmpi")
    configure()
    cluster = BENCH.parent / "lib/cluster/cluster.sh"
    subprocess.run([cluster, "run", PLUGINS["ours"], "python3", __file__], check=True)


if __name__ == "__main__":
    on_cluster()
