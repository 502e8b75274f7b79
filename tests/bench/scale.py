"""Synthetic rank files, through the reporter: each node's epilog, the merging of the job, and show.
NODES=256 makes the larger job smaller."""
import gzip
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from harness import BENCH, REPORTER, SCRATCH, compile_c, heading, row

NODES = int(os.environ.get("NODES", 1024))
RANKS_OF_NODE = 128
SITES = 200


def reporter(*arguments):
    """Its CPU time and peak memory, with those of its children, and its output."""
    with tempfile.TemporaryFile("w+") as out:
        process = subprocess.Popen([REPORTER, *map(str, arguments)], stdout=out)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0, arguments
        out.seek(0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, out.read(1 << 16)


def drive(nodes, generator, spool):
    store = SCRATCH / f"store{nodes}"
    settings = [f"StoreDir={store}", f"SpoolDir={spool}", "Field=None"]
    Path("scale.conf").write_text("\n".join(settings))
    reporter("init")
    start_s = time.time() - 3600
    job = store / f"big.{os.getuid()}" / "1"
    job.mkdir(parents=True)
    # Every node but the last finds that another is about to merge the job.
    locks = [job / f"lock.{int(time.time()) // 10 + slot}" for slot in range(360)]
    for lock in locks:
        lock.mkdir()
    runs = []
    for node in range(nodes):
        ranks = Path(spool, "job.1", "ranks")
        ranks.mkdir(parents=True)
        subprocess.run([generator, ranks, str(node), str(nodes)], check=True)
        os.utime(ranks.parent, (start_s, start_s))
        for lock in locks if node == nodes - 1 else ():
            lock.rmdir()
        runs.append(reporter("epilog", "big", f"cn{node}", 1, 1, *settings))
    steps = {"reduce, on all nodes": runs[:-1], "finish": runs[-1:]}
    profile, = job.glob("profile.*")
    part_mb = max(path.stat().st_size for path in profile.parent.glob("part.*")) / 1e6
    for command in ("show", "show --html", "show --json"):
        steps[command] = sorted(reporter(*command.split(), profile) for _ in range(3))[1:2]
    with open("job.html", "w") as page:
        subprocess.run([REPORTER, "show", "--html", profile], stdout=page, check=True)
    report = steps["show"][0][2]
    assert f"{nodes * RANKS_OF_NODE} ranks on {nodes} nodes" in report and "partial" not in report
    assert f" {nodes * RANKS_OF_NODE * SITES // 4 * 1000} " in report, report
    size_mb = profile.stat().st_size / 1e6
    json_mb = len(gzip.decompress(profile.read_bytes())) / 1e6
    shutil.rmtree(store)
    return steps, (size_mb, json_mb, part_mb)


def measure(peers):
    generator = compile_c("rank_files")
    os.environ["MPI_PROFILE_CONF"] = str(SCRATCH / "scale.conf")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as spool:
        small, _ = drive(NODES // 10, generator, spool)
        large, (size_mb, json_mb, part_mb) = drive(NODES, generator, spool)
    heading(f"Reporter's CPU time for {NODES} nodes, over {NODES // 10}", 12)
    times = [{name: sum(run[0] for run in runs) for name, runs in steps.items()}
             for steps in (small, large)]
    for each in times:
        each["all of these"] = sum(each.values())
    for name, time_s in times[1].items():
        row(name, [time_s / times[0][name]], 1, f"{time_s:.1f} s")
    heading(f"Reporter's memory and the profile's size at {NODES * RANKS_OF_NODE} ranks, in MB",
            "512 and 20")
    for name, runs in large.items():
        row(name, [max(run[1] for run in runs)], 0)
    row("the profile", [size_mb], 1, f"{json_mb:.0f} unpacked")
    row("a node's part", [part_mb])
    heading("show at that size", "0.5 s and 100 MB")
    row("CPU seconds", [large["show"][0][0]])
    row("MB", [large["show"][0][1]], 0)
    subprocess.run(["/usr/bin/python3", BENCH.parent / "pages" / "load_time.py", "job.html"],
                   check=True)
