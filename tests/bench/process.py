"""What a tool costs a process once: its memory, its start, and MPI's start and end."""
import subprocess
from pathlib import Path

from harness import (BARE, OURS, Launch, compile_c, figures, heading, instructions, ratios, row)

ROUNDS = 21


def one_run(tool, program):
    launch = Launch(tool, 2, [program])
    found = figures(launch.finish())
    spool_bytes = sum(512 * path.stat().st_blocks for path in Path(launch.spool.name).iterdir())
    return found["seconds"][0], found["private bytes"][0] + spool_bytes / 2


def measure_rank(peers):
    program = compile_c("sites", "mpicc.openmpi")
    tools = [BARE, OURS] + peers
    rounds = [[one_run(tool, program) for tool in tools] for _ in range(ROUNDS)]
    heading("Memory for a rank with 200 sites, in MB", 0.5)
    for i, tool in enumerate(tools[1:], 1):
        row(tool.name, [(each[i][1] - each[0][1]) / 1e6 for each in rounds])
    heading("MPI_Init and MPI_Finalize, over bare", 1.02)
    for i, tool in enumerate(tools[1:], 1):
        row(tool.name, [each[i][0] / each[0][0] for each in rounds], 3)
    bare, ours = [sum(instructions(tool, 1, [program]).values()) for tool in (BARE, OURS)]
    row("mpi-profile, by the process's instructions", [ours / bare], 3,
        f"{ours - bare:,} on {bare:,}")


def measure_start(peers):
    heading("Added to the start of a process without MPI, over an empty preload", 2)
    subprocess.run("cc -shared -fPIC -o empty.so -x c /dev/null".split(), check=True)
    libraries = ["", str(Path("empty.so").resolve())] + [tool.library for tool in [OURS] + peers]
    output = subprocess.check_output([compile_c("starts"), *libraries], text=True)
    bare, empty, *others = figures(output).values()
    for tool, times in zip([OURS] + peers, others):
        added = [[time - base for time, base in zip(each, bare)] for each in (times, empty)]
        row(tool.name, ratios(*added), note=f"{sorted(added[0])[len(bare) // 2]:.0f} us on "
            f"{sorted(bare)[len(bare) // 2]:.0f}")


def measure(peers):
    measure_rank(peers)
    measure_start(peers)
