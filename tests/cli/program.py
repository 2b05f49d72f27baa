"""Runs the program as a user would, and reads what it writes."""

import csv
import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("STRUTWORK_PROGRAM", ROOT / "build/strutwork"))
CASES = ROOT / "tests/cases"
ROBOTS = ROOT / "examples/robots"
TABLES = ROOT / "examples/tables"

Rows = list[dict[str, str]]


def run(
    *arguments: object, stdin: str | bytes = "", status: int = 0
) -> subprocess.CompletedProcess[str]:
    """Runs the program, which must end with `status`."""
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=300,
        check=False,
    )
    out, err = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    err = re.sub(r"(?m)^\w+: \d+%\n", "", err)  # Progress shows only on a slow run.
    assert done.returncode == status, err
    assert "Sanitizer" not in err and "runtime error" not in err, err
    return subprocess.CompletedProcess(done.args, status, out, err)


def rows(text: str) -> Rows:
    return list(csv.DictReader(io.StringIO(text)))


def solve(*arguments: object, stdin: str | bytes = "", status: int = 0) -> Rows:
    """The table that the program writes."""
    return rows(run(*arguments, stdin=stdin, status=status).stdout)


def refusal(*arguments: object, stdin: str | bytes = "") -> str:
    """The one line with which the program refuses its input."""
    message = run(*arguments, stdin=stdin, status=2).stderr
    assert message.count("\n") == 1, message
    return message


def numbers(table: Rows, names: str) -> np.ndarray:
    """The columns that `names` lists, with spaces between."""
    return np.array([[float(row[name]) for name in names.split()] for row in table])


def joints(count: int, prefix: str = "q") -> str:
    return " ".join(f"{prefix}{i + 1}" for i in range(count))


def table_text(names: str, values: object) -> str:
    lines = [names.split(), *([repr(float(x)) for x in row] for row in np.atleast_2d(values))]
    return "".join(",".join(line) + "\n" for line in lines)
