#!/usr/bin/env python3
"""Holds calls.tbl against a preprocessed mpi.h on standard input, and prints what differs."""

import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "interposer"))
from generate import read_table  # noqa: E402

# The C type that an argument must have if a payload reads it, by the ending of its name.
TYPES = {
    "buf": "void*", "count": "int", "counts": "int*", "type": "MPI_Datatype",
    "types": "MPI_Datatype*", "dest": "int", "root": "int", "comm": "MPI_Comm",
}


def type_of(parameter):
    words = [word for word in re.findall(r"\w+", parameter) if word != "const"]
    return words[0] + "*" * (parameter.count("*") + parameter.count("["))


def faults(call, header):
    prototype = re.search(rf"\bint\s+{call.name}\s*\(([^)]*)\)", header)
    if not prototype:
        yield "is not declared as returning int"
        return
    parameters = [text for text in prototype[1].split(",") if text.strip() != "void"]
    if len(parameters) != len(call.arguments):
        yield f"has {len(parameters)} arguments, not {len(call.arguments)}"
        return
    types = dict(zip(call.arguments, map(type_of, parameters)))
    if {"float", "double"} & set(types.values()):
        yield "takes a floating-point argument"
    for name in re.findall(r"\w+", call.payload)[1:]:
        wanted = next(kind for ending, kind in TYPES.items() if name.endswith(ending))
        if types[name] != wanted:
            yield f"has {types[name]} as {name}"


header = sys.stdin.read()
found = [f"{call.name} {fault}" for call in read_table() for fault in faults(call, header)]
sys.exit("\n".join(found) or 0)
