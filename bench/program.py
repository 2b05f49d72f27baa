"""Times the program on hexapod logs, beside the time that Python takes only to parse them."""

import csv
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/strutwork"
ROBOT = ROOT / "examples/robots/tran-vu.toml"
ROWS = 300_000


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*arguments: object) -> None:
    """Fails unless every row is ok."""
    subprocess.run([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)


def write_log(path: Path, form: str) -> None:
    """Five minutes at 1 kHz, with noise on each leg."""
    t = np.arange(ROWS)[:, None] / 1000
    q = 1500 + 80 * np.sin(t * np.linspace(1, 3, 6))
    q += np.random.default_rng(1).normal(0, 0.01, q.shape)
    header = "t,q1,q2,q3,q4,q5,q6"
    np.savetxt(path, np.hstack([t, q]), ["%.3f"] + [form] * 6, ",", header=header, comments="")


def parse_with_csv(path: Path) -> None:
    with path.open(newline="") as file:
        reader = csv.reader(file)
        next(reader)
        for row in reader:
            list(map(float, row))


def seconds_to_solve(log: Path, options: str) -> float:
    output = log.with_name("poses.csv")
    output.unlink(missing_ok=True)
    return seconds(lambda: run("fk", ROBOT, log, "-o", output, *options.split()), repeats=1)


def verdict(ours: float, peer: float) -> str:
    return f"{1e9 * peer / ROWS:.0f} ns, {peer / ours:.2f}×, {'met' if ours < peer else 'MISSED'}"


def compare(log: Path, label: str) -> None:
    with_csv = seconds(lambda: parse_with_csv(log))
    with_numpy = seconds(lambda: np.loadtxt(log, delimiter=",", skiprows=1))
    for options in ["--track", "--independent", "--track --threads 1"]:
        ours = min(seconds_to_solve(log, options) for _ in range(5))
        peers = (verdict(ours, peer) for peer in (with_csv, with_numpy))
        print(f"| {label}, `{options}` | {1e9 * ours / ROWS:.0f} ns | {' | '.join(peers)} |")


def peak_megabytes(log: Path, copies: int) -> float:
    """Of the program, when it has been piped the log's rows `copies` times over."""
    header, body = log.read_bytes().split(b"\n", 1)
    command = [PROGRAM, "fk", ROBOT, "--independent"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as program:
        assert program.stdin
        program.stdin.writelines([header + b"\n", *[body] * copies])
        status = Path(f"/proc/{program.pid}/status").read_text()
    assert program.returncode == 0
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def main() -> None:
    print(
        "\n### The program, a row: reading, solving and writing, against parsing alone "
        "(target: 1×)\n"
    )
    print("| `fk` on a log | strutwork | `csv` and `float` | `numpy.loadtxt` |")
    print("| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log.csv"
        for form, label in [("%.17g", "17 digits"), ("%.4f", "4 decimals")]:
            write_log(log, form)
            compare(log, label)
        short, long = peak_megabytes(log, 1), peak_megabytes(log, 10)
        print(f"\nPeak memory: {short:.1f} MB for {ROWS:,} rows, {long:.1f} MB for {10 * ROWS:,}.")
        log.write_text("1500,1500,1500,1500,1500,1500\n")
        start = seconds(lambda: run("fk", ROBOT, log), repeats=20)
        print(f"Starting, and solving one row: {1e3 * start:.1f} ms (target: under 10 ms).")


if __name__ == "__main__":
    main()
