"""Usage: large_profile.py [cyclic]

Prints the profile of a job that no test could run: 100,000 ranks on 800 nodes of 125.

The run takes 1,000 s. A rank works 500 s and up to 10 more, but those of node 123 work 900 s. Rank
R uses half a CPU, and 100 + R mod 1,000 MiB. Each node sends 3 GB within itself, and 0.5 GB each to
the nodes that lie 1 and 100 further on.

With "cyclic" there are 200 ranks, which are dealt out to 4 nodes. Rank R sends R + 1 kB to the
next."""
import json
import sys

IS_CYCLIC = sys.argv[1:] == ["cyclic"]
NODES, EACH = (4, 50) if IS_CYCLIC else (800, 125)
SLOW = 123
SIZE = NODES * EACH


def rank(number):
    node = number % NODES if IS_CYCLIC else number // EACH
    work = 900 if node == SLOW else 500 + number % 11
    return {"rank": number, "host": f"cn{node:03}", "finalized": True, "elapsed_seconds": 1000,
            "mpi_seconds": 1000 - work, "other_threads_seconds": 0, "cpu_seconds": 500,
            "peak_memory_bytes": (100 + number % 1000) << 20}


def site(name, line, seconds, size, **more):
    return {"name": name, "module": "/ocean", "offset": line, "file": "ocean.f90", "line": line,
            "caller": f"step_{line}", "count": 1000 * SIZE, "seconds": seconds, "min_seconds": 0,
            "max_seconds": 1, "bytes": 1000 * SIZE * size, "min_bytes": size, "max_bytes": size,
            **more}


def links():
    if IS_CYCLIC:
        return [(number, number + 1, 1000 * (number + 1)) for number in range(SIZE - 1)]
    return [(node * EACH, (node + step) % NODES * EACH, 500_000_000 if step else 3_000_000_000)
            for node in range(NODES) for step in (0, 1, 100)]


ranks = [rank(number) for number in range(SIZE)]
mpi = sum(each["mpi_seconds"] for each in ranks)
nothing = {"count": 0, "bytes": 0}
json.dump({"format": 1, "damaged_files": 0, "runs": [{
    "id": "large", "repeat": 0, "size": SIZE, "cpus": SIZE, "start_time": 1800000000,
    "program": "ocean", "command": "./ocean", "mpi": "MPICH 4.0.2", "ranks": ranks,
    "sites": [site("MPI_Allreduce", 7, 0.9 * mpi, 8, wait_seconds=0.8 * mpi)]
    + [site("MPI_Send", 10 + i, 0.1 * mpi / 199, 64 << i % 12)
       for i in range(19 if IS_CYCLIC else 199)],
    "timeline": {"step_seconds": 16, "elapsed_seconds": [16 * SIZE] * 62 + [8 * SIZE],
                 "mpi_seconds": [0.016 * mpi] * 62 + [0.008 * mpi]},
    "traffic": {"unlisted": {"on_node": nothing, "off_node": nothing, "unknown": nothing}},
    "matrix": [{"from": sender, "to": receiver, "count": 1000, "bytes": size}
               for sender, receiver, size in links()],
}]}, sys.stdout)
