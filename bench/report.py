"""Times a report of a million noisy rows: to write, and to open in Chromium with no GPU."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/cli"))
from pages import chromium, data_in, plotted  # noqa: E402

ROWS = 1_000_000
DRAWN = (
    "document.querySelector('.drawn') && document.querySelector('.plot canvas')"
    " && performance.now()"
)


def main() -> None:
    t = np.arange(ROWS)[:, None] / 1000
    q = 1500 + 80 * np.sin(t * np.linspace(1, 3, 6))
    q = np.round(q + np.random.default_rng(1).normal(0, 0.01, q.shape), 4)
    with tempfile.TemporaryDirectory() as folder:
        log, path = Path(folder, "log.csv"), Path(folder, "page.html")
        np.savetxt(log, np.hstack([t, q]), "%.4f", ",", header="t,q1,q2,q3,q4,q5,q6", comments="")
        command = [ROOT / "build/strutwork", "report", ROOT / "examples/robots/tran-vu.toml", log]
        start = time.perf_counter()
        subprocess.run([*command, "-o", path], check=True)
        writing = time.perf_counter() - start

        openings = []
        for _ in range(3):
            with chromium() as browser:
                page = browser.new_page()
                page.goto(path.as_uri())
                openings.append(page.wait_for_function(DRAWN).json_value() / 1000)
        shown = plotted(data_in(path.read_text(encoding="utf-8")), "Joint positions")
        lost = np.abs([shown.max(0) - q.max(0), shown.min(0) - q.min(0)]).max()

        print(
            f"\n## A report of {ROWS:,} rows\n\n| figure | measured | target |\n| --- | --- | --- |"
        )
        print(f"| writing | {writing:.2f} s | |")
        print(f"| size | {path.stat().st_size / 1e6:.2f} MB | under 3 MB |")
        print(f"| opening in a new browser, median of 3 | {np.median(openings):.2f} s | 2 s |")
        print(f"| largest change in a leg's peak | {lost:.1g} mm | |")


if __name__ == "__main__":
    main()
