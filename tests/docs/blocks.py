"""The fenced code blocks of the manual. As a script, writes the C++ ones as one program."""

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


def cpp_program() -> str:
    include = re.compile(r"^#include .*$", re.MULTILINE)
    blocks = [block for page in PAGES for block in blocks_of(page) if block.language == "cpp"]
    lines = ["#include <string_view>"]
    lines += sorted({line for block in blocks for line in include.findall(block.code)})
    lines += ["using namespace strutwork;"]
    for index, block in enumerate(blocks):
        lines += [f"void block{index}() {{", f'#line {block.line} "{block.page}"']
        lines += [include.sub("", block.code), "}"]
    lines += ["int main(int, char** argv) {", "const std::string_view name = argv[1];"]
    lines += [f'if (name == "{b.name}") return block{i}(), 0;' for i, b in enumerate(blocks)]
    return "\n".join([*lines, "return 1;", "}", ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(cpp_program(), encoding="utf-8")
