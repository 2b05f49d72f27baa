import subprocess
import sys

import pytest
from program import ROOT


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/python/*.py")), ids=lambda p: p.name)
def test_example_runs(path, tmp_path):
    done = subprocess.run(
        [sys.executable, path], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout and "leaked" not in done.stderr
