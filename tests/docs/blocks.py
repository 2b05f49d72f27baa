"""The fenced code blocks of the manual. As a script, writes the C or C++ ones as a program."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]


@dataclass
class Block:
    page: Path
    line: int
    language: str
    code: str

    @property
    def name(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(page, text.count("\n", 0, found.start(2)) + 1, found[1], found[2])
        for found in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    ]


def program(language: str) -> str:
    """A program in "c" or "cpp" that runs the block whose name is its argument."""
    include = re.compile(r"^#include .*$", re.MULTILINE)
    blocks = [block for page in PAGES for block in blocks_of(page) if block.language == language]
    lines = ["#include <string.h>"]
    lines += sorted({line for block in blocks for line in include.findall(block.code)})
    lines += ["using namespace strutwork;"] if language == "cpp" else []
    for index, block in enumerate(blocks):
        lines += [f"void block{index}(void) {{", f'#line {block.line} "{block.page}"']
        lines += [include.sub("", block.code), "}"]
    lines += ["int main(int argc, char** argv) {", "if (argc < 2) return 1;"]
    for index, block in enumerate(blocks):
        lines += [f'if (strcmp(argv[1], "{block.name}") == 0) return block{index}(), 0;']
    return "\n".join([*lines, "return 1;", "}", ""])


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(program(path.suffix[1:]), encoding="utf-8")
