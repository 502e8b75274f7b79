"""Generates what a wrapper needs for the call cache of recording/call_cache.h.

That is the C by which templates/call.in adds a call to the cache, and the lines that apply the
macros of cached_wrappers.S to a function.
"""

import re
from typing import Dict, List, Optional

from call_table import Entry, Function
from hooks import NOTHING, hooks_of, is_message, synchronizes_evenly

CACHED_CLASSES = {"point_to_point", "poll", "collective", "one_sided"}
INTEGERS = ("count", "dest", "source", "root")  # the endings of the names of such arguments
PAYLOADS_OF_ITEMS = {"items", "send", "rooted"}  # their first argument counts the items

# The registers of the arguments on x86-64, whole and for an int.
WORD_REGISTERS = ["%rdi", "%rsi", "%rdx", "%rcx", "%r8", "%r9"]
INT_REGISTERS = ["%edi", "%esi", "%edx", "%ecx", "%r8d", "%r9d"]
ARGUMENT_REGISTERS = len(WORD_REGISTERS)


def truth(condition: object) -> str:
    return "true" if condition else "false"


def payload_words(function: Function) -> List[str]:
    """Returns the name of the function's payload, followed by the names of its arguments."""
    return re.findall(r"[a-z_]+", function.payload)


def awaits_one(function: Function) -> bool:
    return function.arguments[:1] == ["awaited"]


def is_cached(entry: Entry) -> bool:
    """The cache serves the calls that programs repeat, if a few arguments tell all about them."""
    function = entry.function
    makes_request = function.arguments[-1:] == ["request"]
    return (function.template == "call"
            and (function.call_class in CACHED_CLASSES or awaits_one(function))
            and not entry.is_relay and not entry.spelling.is_large
            and not function.traits & {"starts", "sets_up_window"}
            and "message" not in function.arguments
            and not (is_message(function) and "probes" in function.traits)
            and not (function.is_collective and makes_request)
            and not any(name.endswith("counts") for name in payload_words(function)))


def is_in_register(function: Function, name: str) -> bool:
    return function.arguments.index(name) < ARGUMENT_REGISTERS


def item_count(function: Function) -> Optional[str]:
    """Returns the name of the argument by which the bytes grow in step, if there is one."""
    words = payload_words(function)
    counts_items = words and words[0] in PAYLOADS_OF_ITEMS and words[1].endswith("count")
    return words[1] if counts_items and is_in_register(function, words[1]) else None


def compared_arguments(function: Function) -> List[str]:
    """Returns the names of those on which the call's bytes, peers or instance depend."""
    names = set(payload_words(function)[1:]) - {item_count(function)}
    if is_message(function) or function.is_collective:
        names |= {"comm", "dest", "source"}
    return [name for name in function.arguments if name in names]


def salt(function: Function) -> Optional[str]:
    """Returns the name of the argument that most often tells one call site's calls apart."""
    names = [name for name in compared_arguments(function) if name in ("dest", "source", "root")]
    if "synchronizes" in function.traits:
        return item_count(function)
    return names[0] if names and is_in_register(function, names[0]) else None


def addition(entry: Entry) -> Dict[str, str]:
    """Returns the pieces for the slow and the hot path. Only a predefined type keeps its size."""
    if not is_cached(entry):
        return dict(is_due_for_cache="false", take_ticket=NOTHING, add_to_cache=NOTHING)
    function = entry.function
    named = function.c_names
    compared = compared_arguments(function)

    def as_int(name: Optional[str]) -> str:
        return f"(int){named[name]}" if name else "0"

    fields = dict(
        call="&call", origin="origin_of(from)", bytes="bytes", salt=as_int(salt(function)),
        peers="peers" if is_message(function) else "{0}",
        collective_comm=named["comm"] if function.is_collective else "0",
        synchronizes=truth("synchronizes" in function.traits),
        has_even_bytes=truth(synchronizes_evenly(function)),
        has_sampled_timing=truth(hooks_of(function).has_found),
        has_count=truth(item_count(function)), count=as_int(item_count(function)),
        arguments="{" + (", ".join(named[name] for name in compared) or "0") + "}",
    )
    types = [f"abi_type_is_predefined({named[name]})" for name in compared if name.endswith("type")]
    fields["has_fixed_sizes"] = " && ".join(types) or "true"
    described = ", ".join(f".{name} = {value}" for name, value in fields.items())
    return dict(
        is_due_for_cache="call_cache_is_due()",
        take_ticket="struct cache_ticket ticket = call_cache_ticket()",
        add_to_cache="if (call_cache_wants_call()) "
                     f"call_cache_add(&(struct call_to_cache){{{described}}}, ticket)",
    )


def register(function: Function, name: Optional[str], registers: List[str]) -> str:
    """Returns the register of the argument NAME, or nothing if that is absent or on the stack."""
    is_there = name and name in function.arguments and is_in_register(function, name)
    return registers[function.arguments.index(name)] if name and is_there else ""


def comparison(function: Function, name: str) -> str:
    is_int = name.endswith(INTEGERS)
    if is_in_register(function, name):
        return "compare " + register(function, name, INT_REGISTERS if is_int else WORD_REGISTERS)
    offset = 8 * (function.arguments.index(name) - ARGUMENT_REGISTERS + 1)
    return f"compare {'%eax' if is_int else '%rax'}, {offset}"


def wrapper_lines(entry: Entry, label: str, serves_fortran: bool) -> str:
    function = entry.function
    arguments = function.arguments
    compared = compared_arguments(function)
    polls = function.call_class == "poll"
    makes_request = arguments[-1] == "request"
    traits = dict(
        on_stack=max(len(arguments) - ARGUMENT_REGISTERS, 0),
        sends=is_message(function) and "dest" in arguments,
        receives=is_message(function) and "source" in arguments,
        has_bytes=bool(function.payload),
        is_collective=function.is_collective,
        synchronizes="synchronizes" in function.traits,
        is_sampled=bool(hooks_of(function).has_found),
        makes_request=makes_request,
        polls=polls,
        awaits=awaits_one(function),
        serves_fortran=serves_fortran,
    )
    kept = ("flag" if "flag" in arguments else "done") if polls else "request"
    third = [str(compared.index(name)) if name in compared else "saved" for name in arguments[2:3]]
    return "\n".join([
        "describe " + ", ".join(f"{name}={int(value)}" for name, value in traits.items()),
        f"look_up {label}, {entry.number}, "
        + register(function, salt(function), WORD_REGISTERS),
        *(comparison(function, name) for name in compared),
        ", ".join([f"make_call {label}, {entry.symbol}",
                   register(function, item_count(function), INT_REGISTERS),
                   register(function, kept, WORD_REGISTERS), *third]),
        "\n",
    ])


def cached_wrapper(entry: Entry) -> str:
    """Returns the lines for one symbol.

    C programs call the names MPI_X, which therefore leave the calls from MPICH's Fortran binding to
    a second wrapper. Open MPI's binding calls the names PMPI_X.
    """
    symbol = entry.symbol
    is_pmpi = bool(entry.spelling.prefix)
    second = "" if is_pmpi else wrapper_lines(entry, f"for_fortran_{symbol}", True)
    return f".globl {symbol}\n" + wrapper_lines(entry, symbol, is_pmpi) + second
