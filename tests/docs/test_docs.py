"""Runs each page's code blocks in order, in a scratch folder that links to examples/."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from blocks import PAGES, ROOT, Block, blocks_of

PROGRAM = Path(os.environ.get("STRUTWORK_PROGRAM", ROOT / "build/strutwork"))
SNIPPETS = os.environ.get("STRUTWORK_SNIPPETS", str(ROOT / "build/tests/docs/doc_snippets"))
C_SNIPPETS = str(Path(SNIPPETS).with_name("doc_c_snippets"))

# Any failure in a pipe counts, so `head` must not end its writer by leaving early.
SHELL_SETUP = 'set -eo pipefail; head() { command head "$@"; cat >/dev/null; }\n'

COMMANDS: dict[str, Callable[[Block], list[str]]] = {
    "sh": lambda block: ["bash", "-c", SHELL_SETUP + block.code],
    "cpp": lambda block: [SNIPPETS, block.name],
    "c": lambda block: [C_SNIPPETS, block.name],
}
if os.environ.get("STRUTWORK_SANITIZE"):
    del COMMANDS["sh"]  # They would take minutes, and tests/cli runs every command.


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_blocks_run(page: Path, tmp_path: Path) -> None:
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    for block in blocks_of(page):
        if block.language in COMMANDS:
            done = subprocess.run(
                COMMANDS[block.language](block),
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=300,
                check=False,
            )
            assert done.returncode == 0, f"{block.name}\n{block.code}\n{done.stderr}"


@pytest.mark.skipif("STRUTWORK_NO_PYTHON" in os.environ, reason="the package is not built")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block.language == "python" for block in blocks_of(page))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_python_blocks_run_as_one_script(page: Path, tmp_path: Path) -> None:
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = ""
    for block in blocks_of(page):
        if block.language == "python":  # Each line keeps its number in the page.
            script += "\n" * (block.line - 1 - script.count("\n")) + block.code
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
