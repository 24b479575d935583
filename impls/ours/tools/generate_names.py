"""Writes names.h and unnames.h in src/curve and src/lanes, from what those folders define.

Their code is compiled once for each back end. names.h prefixes each of its private names with the
back end's, so that several can share a translation unit and a profile can tell them apart.
unnames.h gives the short names back to whatever follows.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
BANNER = "/* Written by tools/generate_names.py. Do not edit. */\n"
ROOTS = ("curve/curve.h", "lanes/lanes.h")

_FUNCTION = r"(?:static|EDB_\w*INLINE|EDB_OUT_OF_LINE)\b[^=;(]*?\b([a-z]\w*)\("
_TYPE = r"(?:\}|typedef .*) (\w+);"
_DEFINITION = re.compile(rf"^(?:{_FUNCTION}|{_TYPE})", re.M)
_INCLUDE = re.compile(r'^#include "(.+)"', re.M)
_GUARD = re.compile(r"^#ifndef (\w+)\n#define \1$", re.M)


def defined_names(path: Path) -> Iterator[str]:
    """Those of the file and of what it includes. A file with a guard is compiled only once."""
    if path.name == "names.h" or _GUARD.search(text := path.read_text()):
        return
    yield from (function or type_ for function, type_ in _DEFINITION.findall(text))
    for included in _INCLUDE.findall(text):
        yield from defined_names(path.parent / included)


def generate(source: Path) -> dict[Path, str]:
    files = {}
    for root in (source / name for name in ROOTS):
        names = sorted(set(defined_names(root)))
        files[root.with_name("names.h")] = "".join(f"#define {n} EDB_LOCAL({n})\n" for n in names)
        files[root.with_name("unnames.h")] = "".join(f"#undef {n}\n" for n in names)
    return {path: BANNER + text for path, text in files.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 on drift")
    parser.add_argument("--source", type=Path, default=SOURCE, help="the library's src folder")
    arguments = parser.parse_args()
    wanted = generate(arguments.source)
    stale = [path for path in wanted if not path.exists() or path.read_text() != wanted[path]]
    for path in stale:
        if arguments.check:
            print(f"{path} is out of date", file=sys.stderr)
        else:
            path.write_text(wanted[path])
    return 1 if arguments.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
