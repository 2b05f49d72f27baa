"""Modules are compiled apart, so no compiler sees two of them define one name. The linker then
keeps one type's destructor for both, and a program that uses the two modules crashes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TYPE = r"(?:struct|class|enum class) (?:alignas\(\d+\) )?([\w:]*\w)[^;]*\{"
CONSTANT = r"inline constexpr [^=(]* (\w+) ="


def defined_names(path: Path) -> Iterator[str]:
    """The types and constants that a formatted file defines, each with its namespaces."""
    namespaces: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if opened := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            namespaces.append(opened[1] or str(path))
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif found := re.match(TYPE, line) or re.match(CONSTANT, line):
            yield "::".join([*namespaces, found[1]])


def test_no_two_files_define_one_name() -> None:
    files = defaultdict(set)
    for path in [*ROOT.glob("include/**/*.hpp"), *ROOT.glob("src/**/*.?pp")]:
        for name in defined_names(path):
            files[name].add(path.relative_to(ROOT).as_posix())
    assert files["strutwork::Pose"] == {"include/strutwork/core/types.hpp"}
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
