"""Times each command on one row and on many, for a platform, an arm and a mechanism."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from program import PROGRAM, ROOT, run, seconds

ROWS = int(sys.argv[1]) if len(sys.argv) > 1 else 300_000

# Joint values to swing about, and how far.
MOTIONS = {
    "tran-vu": ([1500] * 6, 60),
    "delta": ([25] * 3, 20),
    "ur5": ([0, -60, 80, -100, -90, 0], 20),
    "do-3rrr-mechanism": ([1.47, 2.91, -2.68], 0.03),
}


def write_tables(robot: Path, folder: Path, rows: int) -> None:
    """The joint values and the poses of a smooth motion, to 12 digits, and its forces."""
    centre, swing = MOTIONS[robot.stem]
    t = np.arange(rows)[:, None] / 1000
    q = centre + swing * np.sin(t * np.linspace(1, 3, len(centre)))
    header = ",".join(["t", *(f"q{i + 1}" for i in range(len(centre)))])
    np.savetxt(folder / "joints", np.hstack([t, q]), "%.12g", ",", header=header, comments="")
    run("fk", robot, folder / "joints", "-o", folder / "poses")
    with (folder / "joints").open() as joints:
        (folder / "few").write_text("".join(joints.readlines(100_000)))
    run("dynamics", robot, folder / "few", "-o", folder / "forces")


def time_to_run(robot: Path, command: str, table: Path) -> tuple[float, int]:
    """The seconds, and the rows that were read."""
    name, *options = command.split()
    output = table.with_name("output")
    output.unlink(missing_ok=True)
    arguments = [PROGRAM, name, robot, table, *options, "-o", output]

    def work() -> None:
        done = subprocess.run(arguments, capture_output=True, text=True, check=False)
        assert done.returncode < 2, done.stderr

    return seconds(work, repeats=1), table.read_bytes().count(b"\n") - 1


def time_to_parse(table: Path) -> float:
    with table.open() as file:
        numbers = range(file.readline().split(",status")[0].count(",") + 1)
    return seconds(lambda: np.loadtxt(table, delimiter=",", skiprows=1, usecols=numbers), repeats=1)


def main() -> None:
    print(f"\n### Each command, on 10 rows and on {ROWS:,}, with every core\n")
    print("| robot | command | 10 rows | a row of many | `numpy.loadtxt` of its input |")
    print("| --- | --- | --- | --- | --- |")
    jobs = [
        ("fk", "joints"),
        ("ik", "poses"),
        ("ik --independent", "poses"),
        ("dynamics", "joints"),
    ]
    jobs += [("dynamics", "poses"), ("size", "poses"), ("report --no-workspace", "joints")]
    for name in MOTIONS:
        robot = ROOT / f"examples/robots/{name}.toml"
        with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
            write_tables(robot, Path(few), 10)
            write_tables(robot, Path(many), ROWS)
            parsing = {
                name: time_to_parse(Path(many, name)) for name in ["joints", "poses", "forces"]
            }
            for command, table in [*jobs, ("simulate", "forces")]:
                start = min(time_to_run(robot, command, Path(few, table))[0] for _ in range(3))
                whole, rows = time_to_run(robot, command, Path(many, table))
                print(
                    f"| {name} | `{command}`, of {table} | {1e3 * start:.1f} ms"
                    f" | {1e6 * whole / rows:.2f} µs | {1e6 * parsing[table] / rows:.2f} µs |"
                )


if __name__ == "__main__":
    main()
