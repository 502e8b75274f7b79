#!/usr/bin/env python3
"""Usage: site_scale.py JOBS ROUNDS FORM...      for site-scale.sh"""
import os
import pty
import re
import select
import statistics
import subprocess
import sys
import time
from pathlib import Path

KEPT_BY_HISTORY = 20000


def read_or(path, fallback):
    try:
        return Path(path).read_text()
    except OSError:
        return fallback


def sacct_of(parent):
    """The words of the process's child sacct, or none. Not every kernel lists children in /proc."""
    found = subprocess.run(["pgrep", "-P", str(parent), "-x", "sacct"], capture_output=True)
    return read_or(f"/proc/{int(found.stdout or 0)}/cmdline", "").split("\0")[:-1]


def run_site(command):
    """On a terminal. Returns seconds, its own peak memory in MB, sacct's words, and the screen."""
    terminal, its_end = pty.openpty()
    start = time.monotonic()
    with open("output", "w") as output:
        site = subprocess.Popen(command, stdout=output, stderr=its_end)
    peak_kb, query, screen = 0, [], b""
    while site.poll() is None:
        # The kernel's rusage would count sacct's memory too.
        peak = re.search(r"VmHWM:\s*(\d+)", read_or(f"/proc/{site.pid}/status", ""))
        peak_kb = int(peak[1]) if peak else peak_kb
        query = query or sacct_of(site.pid)
        if select.select([terminal], [], [], 0.01)[0]:
            screen += os.read(terminal, 4096)
    assert site.returncode == 0, screen
    return time.monotonic() - start, peak_kb / 1024, query, screen.decode()


def run_query(query):
    start = time.monotonic()
    subprocess.run(query, env=dict(os.environ, SLURM_TIME_FORMAT="%s"), check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.monotonic() - start


def main():
    all_jobs, rounds, forms = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    commands = [["./mpi-profile", *form.split(), "-S", "now-365days"] for form in forms]
    run_site(commands[0])  # to warm the database
    print(f"{'Command':26}{'sacct s':>9}{'ours s':>9}{'ratio':>7}{'(range)':>15}{'MB':>6} progress")
    for form, command in zip(forms, commands):
        pairs, peaks = [], []
        for _ in range(rounds):
            seconds, peak_mb, query, screen = run_site(command)
            # A command that lost jobs would be fast too.
            jobs = all_jobs - KEPT_BY_HISTORY * form.startswith("history")
            assert re.search(rf"\b({jobs}|{jobs:,})\b", Path("output").read_text()[:50000])
            pairs.append((run_query(query), seconds))
            peaks.append(peak_mb)
        ratios = [ours / theirs for theirs, ours in pairs]
        theirs, ours = map(statistics.median, zip(*pairs))
        print(f"{form:26}{theirs:9.1f}{ours:9.1f}"
              f"{statistics.median(ratios):7.2f}{min(ratios):7.2f} to {max(ratios):.2f}"
              f"{max(peaks):6.0f}  {screen.count('Waiting')} + {screen.count('Reading')} updates",
              flush=True)
    print("The targets are a ratio of 1.3, and 100 MB.")


main()
