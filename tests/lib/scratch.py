#!/usr/bin/env python3
"""Usage: scratch.py COMMAND...

Runs COMMAND with a fresh directory in $SCRATCH and $TMPDIR. When it ends, or when we are
interrupted or orphaned, every process that it started is killed, daemons too, and the
directory is removed.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable, List

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
ENDINGS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}


def children() -> List[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = stat.read_bytes().rpartition(b")")[2].split()[1]
        except (OSError, IndexError):
            continue
        if int(parent) == os.getpid():
            found.append(int(stat.parent.name))
    return found


def kill_descendants() -> None:
    # As the subreaper we inherit the children of each process that we kill.
    while True:
        for pid in children():
            try:
                os.kill(pid, signal.SIGKILL)
            except PermissionError:
                pass  # sudo, which ends by itself
        try:
            os.wait()
        except ChildProcessError:
            return


def await_command(command: int) -> int:
    """Returns its status as a shell would, and reaps orphans meanwhile."""
    while True:
        number = signal.sigwait(ENDINGS | {signal.SIGCHLD})
        if number in ENDINGS:
            return 128 + number
        while True:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if pid == command:
                killed = os.WIFSIGNALED(status)
                return 128 + os.WTERMSIG(status) if killed else os.WEXITSTATUS(status)
            if pid == 0:
                break


def restore_signals(mask: Iterable[int]) -> None:
    # A shell starts a background command with SIGINT ignored, and some tests send it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def main() -> int:
    original_mask = signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS | {signal.SIGCHLD})
    libc = ctypes.CDLL(None)
    libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    libc.prctl(PR_SET_PDEATHSIG, int(signal.SIGTERM), 0, 0, 0)
    # Not under the user's TMPDIR: sockets need a short path, and the job's user must get in.
    scratch = tempfile.mkdtemp(prefix="mpi-", dir=os.environ.get("SCRATCH_PARENT", "/tmp"))
    os.chmod(scratch, 0o1777)
    try:
        command = subprocess.Popen(
            sys.argv[1:],
            env=dict(os.environ, SCRATCH=scratch, SCRATCH_PARENT=scratch, TMPDIR=scratch),
            preexec_fn=lambda: restore_signals(original_mask),
        )
        return await_command(command.pid)
    finally:
        kill_descendants()
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(main())
