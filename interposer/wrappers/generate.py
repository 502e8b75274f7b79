#!/usr/bin/env python3
"""Turns calls.tbl into source code. Usage: generate.py call_ids.h|wrappers.c|relays.inc"""

import re
import sys
from pathlib import Path
from string import Template
from typing import Dict, List, Tuple

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parents[1] / "common"))
from call_table import (  # noqa: E402
    C_SPELLINGS, FUNCTION_BITS, SPELLINGS, Entry, Function, entries, read_table,
)
from hooks import NOTHING, POLLING, hooks_of  # noqa: E402
from trace_hooks import UNTRACED, trace_hooks_of  # noqa: E402

BANNER = "/* Made by generate.py from calls.tbl. */\n"
ARGUMENT_REGISTERS = 6  # on x86-64


def fill(template: str, fields: Dict[str, str]) -> str:
    return Template((HERE / "templates" / f"{template}.in").read_text()).substitute(fields)


def ids(functions: List[Function]) -> str:
    members = "".join(f"\tFUNCTION_{each.name[len('MPI_'):].upper()},\n" for each in functions)
    names = "".join(f'\t"{each.name}", \\\n' for each in functions)
    spellings = "".join(
        f'\t{{"{each.prefix}", "{each.suffix}", LETTERS_{each.case}, {int(each.is_large)}}}, \\\n'
        for each in SPELLINGS
    )
    return Template((HERE / "templates" / "call_ids.in").read_text()).substitute(
        members=members,
        names=names,
        spellings=spellings,
        function_bits=FUNCTION_BITS,
        name_bytes=max(len(each.name) for each in functions) + 1,
        spelling_count=len(SPELLINGS),
        c_spelling_count=len(C_SPELLINGS),
        large_name_count=sum(each.has_large_form for each in functions),
    )


def typed(name: str, position: int, is_large: bool) -> str:
    """An argument as the payload's function takes it."""
    argument = f"a{position}"
    if name.endswith("counts"):
        return f"(struct counts){{{argument}, {'true' if is_large else 'false'}}}"
    if name == "items" or (name.endswith("count") and is_large):
        return f"(int64_t){argument}"
    if name.endswith("count") or name in ("dest", "root", "partitions"):
        return f"(int){argument}"
    return argument


def payload(entry: Entry) -> str:
    """For after the call has succeeded: only that vouches for its arguments."""
    if not entry.function.payload:
        return "0"
    name, *used = re.findall(r"\w+", entry.function.payload)
    known = entry.function.arguments
    arguments = [
        each if each.isdigit() else typed(each, known.index(each), entry.spelling.is_large)
        for each in used
    ]
    return f"payload_{name}({', '.join(arguments)})"


def quick_fields(fields: Dict[str, str], is_poll: bool) -> Dict[str, str]:
    """See quick.h."""
    if not fields["has_found"]:
        return dict(take="", untimed="", review=NOTHING, shortcut="")
    shortcut = "if (quick_is_again(from)) return again_{body}({leading_arguments}from);"
    return dict(
        take=f"struct rank_sampled_timing *quick = quick_take{'_poll' * is_poll}(call.stats);",
        untimed=fill("untimed", fields),
        review="quick_review(call.stats, ticks, end_ticks)",
        shortcut=shortcut.format(**fields) * is_poll,
    )


def wrappers(functions: List[Function]) -> str:
    """Functions with the same class, number of arguments, payload and hooks share one body."""
    bodies: Dict[Tuple[object, ...], str] = {}
    text = ['#include "interposer/wrappers/wrapper.h"\n']
    for entry in entries(functions):
        if entry.is_relay:
            continue
        names = [f"a{position}" for position in range(len(entry.function.arguments))]
        parameters = [f"word {name}" for name in names]
        hooks = hooks_of(entry.function)
        shape = (entry.function.template, len(names), payload(entry), hooks)
        trace_hooks = trace_hooks_of(entry.function)
        traced_shape = shape if entry.function.template in UNTRACED else (shape, trace_hooks)
        is_poll = bool(POLLING.fullmatch(entry.function.name))
        templates = ([entry.function.template] + ["poll"] * is_poll) * (shape not in bodies)
        templates += ["traced"] * (traced_shape not in bodies and traced_shape != shape)
        fields = dict(
            symbol=entry.symbol,
            entry=str(entry.number),
            body=bodies.setdefault(shape, "like_" + entry.symbol),
            traced=bodies.setdefault(traced_shape, "traced_like_" + entry.symbol),
            parameters=", ".join(parameters) or "void",
            arguments=", ".join(names),
            leading_parameters="".join(f"{each}, " for each in parameters),
            leading_arguments="".join(f"{each}, " for each in names),
            last=names[-1] if names else "",
            bytes=hooks.own_bytes or payload(entry),
            **hooks._asdict(),
            **trace_hooks._asdict(),
        )
        fields.update(quick_fields(fields, is_poll))
        templates.append("export_long" if len(names) > ARGUMENT_REGISTERS else "export")
        text.extend(fill(name, fields) for name in templates)
    return "\n".join(text)


def relays(functions: List[Function]) -> str:
    return "".join(
        f"relay {entry.symbol}, {entry.number}\n" for entry in entries(functions) if entry.is_relay
    )


def main() -> None:
    outputs = {"call_ids.h": ids, "wrappers.c": wrappers, "relays.inc": relays}
    if len(sys.argv) != 2 or sys.argv[1] not in outputs:
        sys.exit(__doc__)
    sys.stdout.write(BANNER + outputs[sys.argv[1]](read_table()))


if __name__ == "__main__":
    main()
