"""Reads calls.tbl, and lists the symbols under which each of its functions is exported."""

import sys
from pathlib import Path
from typing import Iterator, List, NamedTuple

HERE = Path(__file__).resolve().parent


class Function(NamedTuple):
    name: str
    template: str
    arguments: List[str]
    payload: str
    has_large_form: bool


class Spelling(NamedTuple):
    """One way to make a symbol of a function's name."""

    prefix: str
    case: str
    suffix: str
    is_large: bool = False
    only_for: str = ""

    def of(self, function: Function) -> str:
        name = function.name
        cased = {"MIXED": name, "LOWER": name.lower(), "UPPER": name.upper()}[self.case]
        return self.prefix + cased + self.suffix

    def applies_to(self, function: Function) -> bool:
        return function.name.startswith(self.only_for) and (
            function.has_large_form or not self.is_large
        )


C_SPELLINGS = [
    Spelling("", "MIXED", ""),
    Spelling("P", "MIXED", ""),
    Spelling("", "MIXED", "_c", is_large=True),
    Spelling("P", "MIXED", "_c", is_large=True),
]

# Not plain "mpi_wait": C libraries have variables of such names, and ours would replace them.
FORTRAN_SPELLINGS = [
    Spelling("", "LOWER", "_"),
    Spelling("", "LOWER", "__"),
    Spelling("", "UPPER", ""),
    Spelling("", "LOWER", "_cptr_", only_for="MPI_Win_allocate"),
    Spelling("", "LOWER", "_f08_"),
    Spelling("", "LOWER", "_f08ts_"),
    Spelling("", "LOWER", "_f08_large_", is_large=True),
    Spelling("", "LOWER", "_f08ts_large_", is_large=True),
    Spelling("", "LOWER", "_c_f08_", is_large=True),
    Spelling("", "LOWER", "_c_f08ts_", is_large=True),
]

SPELLINGS = C_SPELLINGS + FORTRAN_SPELLINGS


def other_form(function: Function, form: str) -> Function:
    arguments = [name for name in function.arguments if name != "status"]
    if form == "_init":
        info = [] if "tag" in arguments else ["info"]
        return function._replace(
            name=function.name + form,
            template="persistent",
            arguments=arguments + info + ["request"],
        )
    if function.name.startswith("MPI_File_"):
        name = function.name.replace("File_", "File_" + form.lower())
    else:
        name = "MPI_" + form + function.name[len("MPI_"):].lower()
    return function._replace(name=name, arguments=arguments + ["request"])


def functions_of_row(columns: List[str]) -> Iterator[Function]:
    name, template, forms, arguments, payload = (columns + [""])[:5]
    function = Function(name, template, arguments.split(), payload, "_c" in forms.split())
    yield function
    yield from (other_form(function, form) for form in forms.split() if form != "_c")


def read_table() -> List[Function]:
    functions: List[Function] = []
    for number, line in enumerate((HERE / "calls.tbl").read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        columns = [column.strip() for column in line.split("|")]
        if len(columns) not in (4, 5) or set(columns[2].split()) - {"I", "R", "_init", "_c"}:
            sys.exit(f"calls.tbl, line {number}: expected 4 or 5 columns, and known forms")
        functions.extend(functions_of_row(columns))
    return functions


class Entry(NamedTuple):
    """An exported symbol."""

    function: Function
    spelling: Spelling
    number: int

    @property
    def symbol(self) -> str:
        return self.spelling.of(self.function)

    @property
    def is_relay(self) -> bool:
        return self.function.template == "relay" or self.spelling in FORTRAN_SPELLINGS


FUNCTION_BITS = 9


def entries(functions: List[Function]) -> Iterator[Entry]:
    for index, function in enumerate(functions):
        # Fortran's MPI_Pcontrol has no site to note, and reaches C's by itself.
        for row, spelling in enumerate(C_SPELLINGS if function.template == "relay" else SPELLINGS):
            if spelling.applies_to(function):
                yield Entry(function, spelling, row << FUNCTION_BITS | index)
