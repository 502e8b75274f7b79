#!/usr/bin/env python3
"""Checks that includes run one way. Run it from the top of the tree.

Each program lists its folders from the top layer to the bottom. A file may include headers from its
own folder, and from the folders of any lower layer. The programs share nothing but common/.
"""
import posixpath
import re
import subprocess
import sys
from pathlib import Path
from typing import List

# The folders of one string are side by side: neither may include the other.
PROGRAMS = [
    ["spank-plugin", "common"],
    [
        "interposer/wrappers",
        "interposer/lifecycle",
        "interposer/sampler interposer/trace",
        "interposer/recording",
        "interposer/messages",
        "interposer/rank_file",
        "interposer/loading",
        "interposer/util interposer",  # the top folder has the generated files
        "common",
    ],
    [
        "reporter/commands/check",
        "reporter/commands",
        "reporter/pipeline/job reporter/render/html",
        "reporter/pipeline/node reporter/render/exports reporter/render/mpip",
        "reporter/render/text",
        "reporter/render reporter/slurm",
        "reporter/store reporter/symbols",
        "reporter/codec reporter/codec/rank_file",
        "reporter/analysis/findings reporter/analysis/trace",
        "reporter/analysis/waiting",
        "reporter/analysis",
        "reporter/model",
        "reporter/util",
        "common",
    ],
]


def folders_below(folder: str) -> List[str]:
    for layers in PROGRAMS:
        for depth, layer in enumerate(layers):
            if folder in layer.split():
                return " ".join(layers[depth + 1:]).split()
    sys.exit(f"{folder} is in no layer; add it to {sys.argv[0]}")


def main() -> int:
    tops = {layers[0].split()[0].split("/")[0] for layers in PROGRAMS} | {"common"}
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--"]
    sources = subprocess.check_output(command + [f"{top}/*.[chS]" for top in tops], text=True)
    faults = 0
    for source in sources.splitlines():
        folder = posixpath.dirname(source)
        allowed = [folder] + folders_below(folder)
        for header in re.findall(r'^#\s*include "(.*)"', Path(source).read_text(), re.MULTILINE):
            # Generated headers are in no folder of the source tree.
            if Path(header).exists() and posixpath.dirname(header) not in allowed:
                print(f"{source}: includes {header}, which is not in a lower layer")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
