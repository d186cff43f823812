#!/usr/bin/env python3
"""Holds what binaries export to the list in symbols.txt, and that list to the public headers.

    symbols.py SHARED_LIBRARY [HOST...]    checks; a host must export at least the list
    symbols.py --update SHARED_LIBRARY     writes the list

libdiecast-inspect has headers of its own, and its list is inspect_symbols.txt.
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = HERE.parents[1] / "runtime/include/tools"  # exported for the inspector, and promised to nobody


def exported(binary: str) -> set[str]:
    table = subprocess.run(["nm", "--dynamic", "--defined-only", binary], check=True,
                           capture_output=True, text=True).stdout
    names = {line.split()[-1] for line in table.splitlines()}
    # Names with a leading underscore come from the toolchain and the sanitizers.
    return {name for name in names if not name.startswith("_")} - declared(TOOLS)


def declared(headers: Path) -> set[str]:
    text = "".join(header.read_text("utf-8") for header in headers.glob("*.h"))
    return set(re.findall(r"^DC_API\b[^;(]*\b(dc_\w+)\(", text, re.M))


def main(arguments: list[str]) -> list[str]:
    is_inspect = "diecast-inspect" in Path(arguments[arguments[0] == "--update"]).name
    listing = HERE / ("inspect_symbols.txt" if is_inspect else "symbols.txt")
    headers = HERE.parents[1] / ("inspect" if is_inspect else "runtime") / "include/diecast"
    if arguments[0] == "--update":
        listing.write_text("".join(f"{name}\n" for name in sorted(exported(arguments[1]))), "utf-8")
        return []
    listed = set(listing.read_text("utf-8").split())
    problems = [f"{name} is exported and not listed" for name in exported(arguments[0]) - listed]
    problems += [f"{name} is declared and not listed" for name in declared(headers) - listed]
    problems += [f"{name} is listed and not declared" for name in listed - declared(headers)]
    for binary in arguments:
        problems += [f"{name} is missing from {binary}" for name in listed - exported(binary)]
    return sorted(problems)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if found := main(sys.argv[1:]):
        sys.exit("\n".join([*found, "After adding to the API: cmake --build build -t update_symbols"]))
