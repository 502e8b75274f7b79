"""Parses calls.tbl, and lists the symbols under which the interposer exports each function.

Run as a program, it prints the rows of the table in reporter/model/calls.c.
"""

import sys
from pathlib import Path
from typing import Dict, FrozenSet, Iterator, List, NamedTuple

BANNER = "/* Generated from calls.tbl. */\n"
FORMS = {"I", "R", "_init", "_c", "_cptr"}
REPORTER_TRAITS = {"nonblocking", "starts", "synchronizes", "even_bytes", "gathers",
                   "waits_for_one", "aborts", "probes", "sets_up_window", "connects"}
TRAITS = {"sampled_timing", "completes", "members_only", "untraced", *REPORTER_TRAITS}
FUNCTION_BITS = 9  # the low bits of an entry's number, which hold its function's index


class Function(NamedTuple):
    """A line of calls.tbl, or its I, R or _init form. The head of the table explains the fields."""

    name: str
    call_class: str
    template: str
    traits: FrozenSet[str]
    forms: FrozenSet[str]
    arguments: List[str]
    payload: str

    @property
    def is_collective(self) -> bool:
        """Whether all members of its communicator make the call together."""
        makes_communicator = {"comm", "newcomm"} <= set(self.arguments)
        return self.call_class == "collective" or (
            makes_communicator and "members_only" not in self.traits)

    @property
    def can_wait(self) -> bool:
        """Whether the reporter measures how long the call waits for other ranks."""
        communicates = self.call_class in ("point_to_point", "completion", "poll")
        is_blocking = self.arguments[-1:] != ["request"] and "nonblocking" not in self.traits
        has_arrived = "message" in self.arguments and "buf" in self.arguments
        return ((communicates or self.is_collective) and is_blocking and not has_arrived
                and "win" not in self.arguments)

    @property
    def c_names(self) -> Dict[str, str]:
        """Maps each argument's name in the table to its name in a wrapper: a0, a1 and so on."""
        return {name: f"a{position}" for position, name in enumerate(self.arguments)}


class Spelling(NamedTuple):
    """One way to make a symbol of a function's name."""

    prefix: str
    case: str
    suffix: str
    form: str = ""  # if set, only the functions that have this form are spelled so

    @property
    def is_large(self) -> bool:
        return self.form == "_c"


C_SPELLINGS = [
    Spelling("", "MIXED", ""),
    Spelling("P", "MIXED", ""),
    Spelling("", "MIXED", "_c", form="_c"),
    Spelling("P", "MIXED", "_c", form="_c"),
]

# Plain "mpi_wait" is left out: C libraries have variables of such names, which ours would replace.
FORTRAN_SPELLINGS = [
    Spelling("", "LOWER", "_"),
    Spelling("", "LOWER", "__"),
    Spelling("", "UPPER", ""),
    Spelling("", "LOWER", "_cptr_", form="_cptr"),
    Spelling("", "LOWER", "_f08_"),
    Spelling("", "LOWER", "_f08ts_"),
    Spelling("", "LOWER", "_f08_large_", form="_c"),
    Spelling("", "LOWER", "_f08ts_large_", form="_c"),
    Spelling("", "LOWER", "_c_f08_", form="_c"),
    Spelling("", "LOWER", "_c_f08ts_", form="_c"),
]

SPELLINGS = C_SPELLINGS + FORTRAN_SPELLINGS


def other_form(function: Function, form: str) -> Function:
    """Derives the I, R or _init form of a function."""
    arguments = [name for name in function.arguments if name != "status"]
    if form == "_init":
        # Persistent collectives take an info argument, and persistent sends and receives do not.
        arguments += ["request"] if "tag" in arguments else ["info", "request"]
        return function._replace(name=function.name + form, call_class="other",
                                 template="persistent", traits=frozenset(), arguments=arguments)
    if function.call_class == "file":
        name = function.name.replace("File_", "File_" + form.lower())
    else:
        name = "MPI_" + form + function.name[len("MPI_"):].lower()
    traits = function.traits & {"sampled_timing"} | {"nonblocking"}
    return function._replace(name=name, traits=traits, arguments=arguments + ["request"])


def parse_line(line: str) -> Function:
    """Raises ValueError if the line is malformed."""
    name, call_class, words, forms, arguments, *payload = map(str.strip, line.split("|"))
    templates = [word for word in words.split() if word.startswith("template=")]
    traits = frozenset(words.split()) - set(templates)
    if len(payload) > 1 or traits - TRAITS or set(forms.split()) - FORMS:
        raise ValueError
    template = templates[0][len("template="):] if templates else "call"
    return Function(name, call_class, template, traits, frozenset(forms.split()),
                    arguments.split(), "".join(payload))


def read_table() -> List[Function]:
    """Returns all functions, each followed by its other forms. Exits at a malformed line."""
    functions = []
    for number, line in enumerate(Path(__file__).with_name("calls.tbl").read_text().split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            function = parse_line(line)
        except ValueError:
            sys.exit(f"calls.tbl, line {number}: expected 5 or 6 columns, known traits and forms")
        forms = [form for form in ("I", "R", "_init") if form in function.forms]
        functions += [function] + [other_form(function, form) for form in forms]
    return functions


class Entry(NamedTuple):
    """An exported symbol: a function in one spelling. See interposer/loading/entry.h."""

    function: Function
    spelling: Spelling
    number: int

    @property
    def symbol(self) -> str:
        name = self.function.name
        cased = {"MIXED": name, "LOWER": name.lower(), "UPPER": name.upper()}[self.spelling.case]
        return self.spelling.prefix + cased + self.spelling.suffix

    @property
    def is_relay(self) -> bool:
        """Whether the symbol is a trampoline of relays.S, and not a wrapper in C."""
        return self.function.template == "relay" or self.spelling in FORTRAN_SPELLINGS


def entries(functions: List[Function]) -> Iterator[Entry]:
    for index, function in enumerate(functions):
        for row, spelling in enumerate(SPELLINGS):
            if not spelling.form or spelling.form in function.forms:
                yield Entry(function, spelling, row << FUNCTION_BITS | index)


def reporter_rows(function: Function) -> Iterator[str]:
    """Yields C initialisers for the function's name in lower case, without and with "_c"."""
    flags = "".join(f", .{trait} = true" for trait in sorted(function.traits & REPORTER_TRAITS))
    flags += ", .can_wait = true" * function.can_wait
    for name in (function.name.lower(), function.name.lower() + "_c"):
        yield f'{{.name = "{name}", .class = CALL_{function.call_class.upper()}{flags}}},\n'


if __name__ == "__main__":
    # This sorts the rows by name, since the closing quote sorts before any character of a name.
    print(BANNER, *sorted(row for each in read_table() for row in reporter_rows(each)), sep="")
