#!/usr/bin/env python3
"""Holds calls.tbl against an MPI, and prints what differs. On standard input, it takes for

header    a preprocessed mpi.h
exports   the names of the C library's functions
fortran   the names of the Fortran libraries' functions
list      nothing, and prints the symbols that the interposer is to export
"""

import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(TESTS.parent / each) for each in ("common", "interposer/wrappers")]
from call_table import C_SPELLINGS, entries, read_table  # noqa: E402
from hooks import hooks_of  # noqa: E402
from trace_hooks import trace_hooks_of  # noqa: E402

ENTRIES = list(entries(read_table()))
C_ENTRIES = [each for each in ENTRIES if each.spelling in C_SPELLINGS and not each.spelling.prefix]
SYMBOLS = {each.symbol for each in ENTRIES}

# The C type that an argument must have if a wrapper reads it, by the ending of its name.
TYPES = {
    "buf": "void*", "count": "COUNT", "counts": "COUNT*", "type": "MPI_Datatype",
    "types": "MPI_Datatype*", "dest": "int", "root": "int", "comm": "MPI_Comm",
    "partitions": "int", "items": "MPI_Count", "request": "MPI_Request*",
    "requests": "MPI_Request*", "session": "MPI_Session*", "source": "int",
    "awaited": "MPI_Request*", "newcomm": "MPI_Comm*", "freed": "MPI_Comm*",
    "flag": "int*", "done": "int*", "index": "int*", "indices": "int*", "tag": "int",
    "status": "MPI_Status*", "statuses": "MPI_Status*", "message": "MPI_Message*",
    "cancelled": "MPI_Request*",
}


def type_of(parameter):
    words = [word for word in re.findall(r"\w+", parameter) if word != "const"]
    return words[0] + "*" * (parameter.count("*") + parameter.count("["))


def arguments_read(function):
    names = re.findall(r"\b[a-z]\w*", function.payload)[1:]
    hooks = " ".join(hooks_of(function)._replace(unrecorded="") + trace_hooks_of(function))
    names += [function.arguments[int(position)] for position in re.findall(r"\ba(\d+)", hooks)]
    if function.name in ("MPI_Start", "MPI_Request_free"):
        return function.arguments
    return names + function.arguments[-1:] * (function.template in ("persistent", "session"))


def prototype_faults(entry, header):
    prototype = re.search(rf"(\w+)\s+{entry.symbol}\s*\(([^)]*)\)", header)
    if not prototype or entry.is_relay:
        return
    if prototype[1] != "int":
        yield f"returns {prototype[1]}"
    parameters = [text for text in prototype[2].split(",") if text.strip() != "void"]
    if len(parameters) != len(entry.function.arguments):
        yield f"has {len(parameters)} arguments, not {len(entry.function.arguments)}"
        return
    types = dict(zip(entry.function.arguments, map(type_of, parameters)))
    if {"float", "double"} & set(types.values()):
        yield "takes a floating-point argument"
    count_type = "MPI_Count" if entry.spelling.is_large else "int"
    for name in arguments_read(entry.function):
        wanted = TYPES[max((ending for ending in TYPES if name.endswith(ending)), key=len)]
        if types[name] != wanted.replace("COUNT", count_type):
            yield f"has {types[name]} as {name}"


def header(text):
    if not re.search(r"\bMPI_Send\b", text):
        yield "this is no mpi.h"
    for entry in C_ENTRIES:
        yield from (f"{entry.symbol} {fault}" for fault in prototype_faults(entry, text))


def exports(text):
    patterns = re.sub("#.*", "", (TESTS / "interposer/unwrapped.txt").read_text()).split()
    names = [name for name in text.split() if re.match("MPI_[A-Z].*[a-z]", name)]
    if "MPI_Send" not in names:
        yield "this is no MPI library"
    for name in names:
        plain = re.sub("^MPI_|_c$", "", name)
        is_left_out = any(fnmatchcase(plain, pattern) for pattern in patterns)
        if is_left_out == (name in SYMBOLS):
            yield f"{name} is " + ("both wrapped and" if is_left_out else "neither wrapped nor") \
                + " left out"


def fortran(text):
    wrapped = {each.symbol.lower() for each in C_ENTRIES if not each.is_relay}
    names = [name for name in text.split() if re.fullmatch("mpi_.*[^_]_", name)]
    if not any("_f08" in name for name in names):
        yield "this is no Fortran library"
    for name in names:
        if re.sub("(_f08.*|_cptr_|_)$", "", name) in wrapped and name not in SYMBOLS:
            yield f"{name} is not exported"


if sys.argv[1] == "list":
    print("\n".join(SYMBOLS))
else:
    check = {"header": header, "exports": exports, "fortran": fortran}[sys.argv[1]]
    sys.exit("\n".join(check(sys.stdin.read())) or 0)
