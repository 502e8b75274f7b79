"""The benchmark's sections, in order. run.sh has the usage."""
import os
import re
import sys
from pathlib import Path

import applications
import calls
import instructions
import jobs
import process
import scale
import watcher
from harness import SCRATCH, Tool

SECTIONS = {module.__name__: module
            for module in (instructions, calls, applications, process, watcher, jobs, scale)}


def peer_of(text):
    first, *settings = text.split(",")
    name, library = first.split("=", 1)
    if not os.path.isfile(library):
        sys.exit(f"run.sh: {library} is not a file")
    return Tool(name, os.path.abspath(library), dict(each.split("=", 1) for each in settings))


peers = [peer_of(word[len("--peer="):]) for word in sys.argv[1:] if word.startswith("--peer=")]
names = [word for word in sys.argv[1:] if not word.startswith("--peer=")] or list(SECTIONS)
if set(names) - set(SECTIONS):
    sys.exit(f"run.sh: the sections are {', '.join(SECTIONS)}")
os.chdir(SCRATCH)
processor = dict(re.findall(r"^(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
print("The processor is {model name}, family {cpu family}, model {model}.".format_map(processor))
print("Each figure is a median, with the quartiles of its rounds.")
for name in names:
    SECTIONS[name].measure(peers)
