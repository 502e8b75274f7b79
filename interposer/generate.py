#!/usr/bin/env python3
"""Turns calls.tbl into C. Usage: generate.py ids|wrappers"""

import sys
from pathlib import Path
from string import Template
from typing import List, NamedTuple

HERE = Path(__file__).resolve().parent
BANNER = "/* Made by generate.py from calls.tbl. */\n"


class Call(NamedTuple):
    name: str
    template: str
    arguments: List[str]
    payload: str

    @property
    def id(self) -> str:
        return "CALL_" + self.name[len("MPI_"):].upper()


def read_table() -> List[Call]:
    calls = []
    for number, line in enumerate((HERE / "calls.tbl").read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        columns = [column.strip() for column in line.split("|")]
        if len(columns) not in (3, 4):
            sys.exit(f"calls.tbl, line {number}: expected 3 or 4 columns")
        name, template, arguments, payload = (columns + [""])[:4]
        calls.append(Call(name, template, arguments.split(), payload))
    return calls


def ids(calls: List[Call]) -> str:
    members = "".join(f"\t{call.id},\n" for call in calls)
    longest = max(len(call.name) for call in calls)
    return (
        f"#pragma once\n\nenum call_id {{\n{members}\tCALL_COUNT\n}};\n\n"
        "/* Arrays, not pointers: every process pays for each relocation when it starts. */\n"
        f"extern const char call_names[CALL_COUNT][{longest + 1}];\n"
    )


def wrapper(call: Call) -> str:
    template = Template((HERE / "templates" / f"{call.template}.in").read_text())
    return template.substitute(
        name=call.name,
        id=call.id,
        parameters=", ".join(f"word {name}" for name in call.arguments) or "void",
        arguments=", ".join(call.arguments),
        # Only a call that succeeded vouches for its arguments.
        bytes=f"likely(result == 0) ? payload_{call.payload} : 0" if call.payload else "0",
    )


def wrappers(calls: List[Call]) -> str:
    names = "".join(f'\t"{call.name}",\n' for call in calls)
    return "\n".join(
        [
            '#include "interposer/wrapper.h"\n',
            f"const char call_names[CALL_COUNT][sizeof(call_names[0])] = {{\n{names}}};\n",
        ]
        + [wrapper(call) for call in calls]
    )


def main() -> None:
    outputs = {"ids": ids, "wrappers": wrappers}
    if len(sys.argv) != 2 or sys.argv[1] not in outputs:
        sys.exit(__doc__)
    sys.stdout.write(BANNER + outputs[sys.argv[1]](read_table()))


if __name__ == "__main__":
    main()
