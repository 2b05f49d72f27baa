"""Runs each page's code blocks in order, in a scratch folder that links to examples/."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from blocks import PAGES, ROOT, Block, blocks_of

PROGRAM = Path(os.environ.get("STRUTWORK_PROGRAM", ROOT / "build/strutwork"))
SNIPPETS = os.environ.get("STRUTWORK_SNIPPETS", str(ROOT / "build/tests/docs/doc_snippets"))

# Any failure in a pipe counts, so `head` must not end its writer by leaving early.
SHELL_SETUP = 'set -eo pipefail; head() { command head "$@"; cat >/dev/null; }\n'

COMMANDS: dict[str, Callable[[Block], list[str]]] = {
    "sh": lambda block: ["bash", "-c", SHELL_SETUP + block.code],
    "cpp": lambda block: [SNIPPETS, block.name],
}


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
