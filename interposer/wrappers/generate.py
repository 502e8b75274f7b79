#!/usr/bin/env python3
"""Generates the interposer's MPI symbols from common/calls.tbl, on standard output.

Usage: generate.py call_ids.h|wrappers.c|relays.inc|cached_wrappers.inc
"""

import re
import sys
from pathlib import Path
from string import Template
from typing import Dict, List, Mapping, Tuple

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parents[1] / "common"))
from cache_hooks import ARGUMENT_REGISTERS, addition, cached_wrapper, is_cached  # noqa: E402
from call_table import (  # noqa: E402
    BANNER, C_SPELLINGS, FUNCTION_BITS, SPELLINGS, Entry, Function, entries, read_table,
)
from hooks import NOTHING, hooks_of  # noqa: E402
from trace_hooks import trace_hooks_of  # noqa: E402


def fill(template: str, fields: Mapping[str, object]) -> str:
    """Fills in a file of templates/. The comment at its head is left out."""
    text = (HERE / "templates" / f"{template}.in").read_text()
    return Template(re.sub(r"(?s)\A/\*.*?\*/\n", "", text)).substitute(fields)


def call_ids(functions: List[Function]) -> str:
    """Returns call_ids.h, which numbers and names the functions and their spellings."""
    return fill("call_ids", dict(
        members="".join(f"\tFUNCTION_{each.name[len('MPI_'):].upper()},\n" for each in functions),
        names="".join(f'\t"{each.name}", \\\n' for each in functions),
        spellings="".join(f'\t{{"{each.prefix}", "{each.suffix}", LETTERS_{each.case}, '
                          f'{int(each.is_large)}}}, \\\n' for each in SPELLINGS),
        polls="".join(str(int(each.call_class == "poll")) for each in functions),
        function_bits=FUNCTION_BITS,
        name_bytes=max(len(each.name) for each in functions) + 1,
        spelling_count=len(SPELLINGS),
        c_spelling_count=len(C_SPELLINGS),
        large_name_count=sum("_c" in each.forms for each in functions),
    ))


def typed(name: str, entry: Entry) -> str:
    """Casts an argument, or a literal number, to the type that a payload function takes."""
    argument = name if name.isdigit() else entry.function.c_names[name]
    is_large = entry.spelling.is_large
    if name.endswith("counts"):
        return f"(struct counts){{{argument}, {'true' if is_large else 'false'}}}"
    if name == "items" or (name.endswith("count") and is_large):
        return f"(int64_t){argument}"
    if name.endswith("count") or name in ("dest", "root", "partitions"):
        return f"(int){argument}"
    return argument


def payload(entry: Entry) -> str:
    """Returns an expression for the call's bytes, which is safe only once it has succeeded."""
    if not entry.function.payload:
        return "0"
    name, *used = re.findall(r"\w+", entry.function.payload)
    return f"payload_{name}({', '.join(typed(each, entry) for each in used)})"


def sampled_timing_fields(fields: Dict[str, str]) -> Dict[str, str]:
    """Returns the pieces of C for sampled timing, which are empty unless the function has it."""
    if not fields["has_found"]:
        return dict(skip="", untimed="", update_sampling=NOTHING)
    return dict(
        skip="struct rank_sampled_timing *timing = sampled_timing_skip(call.stats);",
        untimed=fill("untimed", fields),
        update_sampling="sampled_timing_update(call.stats, ticks, end_ticks)",
    )


def wrappers(functions: List[Function]) -> str:
    """Returns wrappers.c, in which each C symbol is a few instructions that jump to a body.

    Symbols of one shape (template, number of arguments, payload and hooks) share a body. It is
    named after the first of them, such as like_MPI_Send.
    """
    bodies: Dict[Tuple[object, ...], str] = {}
    text = ['#include "interposer/wrappers/wrapper.h"\n']
    for entry in entries(functions):
        if entry.is_relay:
            continue
        names = list(entry.function.c_names.values())
        parameters = [f"word {name}" for name in names]
        hooks = hooks_of(entry.function)
        shape = (entry.function.template, len(names), payload(entry), hooks,
                 *addition(entry).values())
        trace_hooks = trace_hooks_of(entry.function)
        is_poll = entry.function.call_class == "poll"
        traced_shape = shape if "untraced" in entry.function.traits else (shape, trace_hooks)
        templates = [entry.function.template] * (shape not in bodies)
        templates += ["traced"] * (traced_shape not in bodies and traced_shape != shape)
        fields = dict(
            declared=f"UNCACHED({entry.symbol})" if is_cached(entry) else f"EXPORT {entry.symbol}",
            entry=str(entry.number),
            body=bodies.setdefault(shape, "like_" + entry.symbol),
            traced=bodies.setdefault(traced_shape, "traced_like_" + entry.symbol),
            parameters=", ".join(parameters) or "void",
            arguments=", ".join(names),
            leading_parameters="".join(f"{each}, " for each in parameters),
            leading_arguments="".join(f"{each}, " for each in names),
            last=names[-1] if names else "",
            is_poll="true" if is_poll else "false",
            bytes=hooks.own_bytes or payload(entry),
            **addition(entry),
            **hooks._asdict(),
            **trace_hooks._asdict(),
        )
        fields.update(sampled_timing_fields(fields))
        templates.append("export_long" if len(names) > ARGUMENT_REGISTERS else "export")
        text.extend(fill(name, fields) for name in templates)
    return "\n".join(text)


def relays(functions: List[Function]) -> str:
    """Returns relays.inc, which applies the macro of relays.S to each trampoline's symbol."""
    return "".join(
        f"relay {entry.symbol}, {entry.number}\n" for entry in entries(functions) if entry.is_relay
    )


def cached_wrappers(functions: List[Function]) -> str:
    """Returns cached_wrappers.inc, which applies the macros of cached_wrappers.S."""
    return "".join(cached_wrapper(entry) for entry in entries(functions) if is_cached(entry))


def main() -> None:
    outputs = {"call_ids.h": call_ids, "wrappers.c": wrappers, "relays.inc": relays,
               "cached_wrappers.inc": cached_wrappers}
    if len(sys.argv) != 2 or sys.argv[1] not in outputs:
        sys.exit(__doc__)
    sys.stdout.write(BANNER + outputs[sys.argv[1]](read_table()))


if __name__ == "__main__":
    main()
