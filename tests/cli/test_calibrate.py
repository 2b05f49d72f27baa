import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from program import CASES, ROBOTS, joints, numbers, refusal, rows, run, solve, table_text

HEXAPOD = ROBOTS / "tran-vu.toml"
POSE = "x y z rx ry rz"


def edited(source: Path, target: Path, *changes: tuple[str, str]) -> Path:
    text = source.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    target.write_text(text)
    return target


def measure(design: Path, built: Path, count: int, names: str, *options: str) -> str:
    """The poses that `built` takes at the joint values suggested for `design`."""
    plan = solve("calibrate", design, "--suggest", count, *options)
    q = " ".join(name for name in plan[0] if name not in POSE.split())
    poses = solve("fk", built, *options, stdin=table_text(q, numbers(plan, q)))
    return table_text(f"{q} {names}", np.hstack([numbers(plan, q), numbers(poses, names)]))


@pytest.fixture
def built(tmp_path: Path) -> Path:
    return edited(HEXAPOD, tmp_path / "built.toml", ("base = [965.9", "zero = 0.4\nbase = [966.9"))


@pytest.mark.parametrize("names", [POSE, "x y z"])
def test_writes_the_built_geometry_and_keeps_the_rest(
    built: Path, tmp_path: Path, names: str
) -> None:
    new = tmp_path / "new.toml"
    done = run("calibrate", HEXAPOD, "-o", new, "--json", stdin=measure(HEXAPOD, built, 40, names))
    report = json.loads(done.stdout)
    assert report["before"]["rms_position"] > 0.1
    assert report["after"]["rms_position"] < 1e-7
    assert (report["after"]["rms_angle"] is None) == (names == "x y z")
    assert sorted(report["fitted"] + report["held_out"]) == list(range(1, 41))

    fitted, expected = (tomllib.loads(path.read_text()) for path in (new, built))
    for ours, theirs in zip(fitted.pop("leg"), expected.pop("leg"), strict=True):
        for key in ("base", "platform", "zero"):
            assert ours.pop(key, 0) == pytest.approx(theirs.pop(key, 0), abs=1e-5)
        assert ours == theirs
    for key in ("name", "units"):
        assert fitted[key] == expected[key]
    assert fitted["platform"]["home"] == expected["platform"]["home"]


def test_the_summary_names_outliers_and_parameters(built: Path) -> None:
    names = f"{joints(6)} {POSE}"
    values = numbers(rows(measure(HEXAPOD, built, 30, POSE)), names)
    values[6, 8] += 0.5
    summary = run("calibrate", HEXAPOD, stdin=table_text(names, values)).stdout
    assert "Outliers, left out: row 7\n" in summary
    assert next(line for line in summary.splitlines() if "leg 1 zero" in line).split()[4] == "0.4"


def test_poses_about_another_pivot_leave_the_files_pivot(built: Path, tmp_path: Path) -> None:
    new, pivot = tmp_path / "new.toml", ("--pivot", "0,50,300")
    run("calibrate", HEXAPOD, "-o", new, *pivot, stdin=measure(HEXAPOD, built, 20, POSE, *pivot))
    pose = "10,20,1400,3,4,5\n"
    ours, theirs = (numbers(solve("ik", path, stdin=pose), joints(6)) for path in (new, built))
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_an_arm_stays_a_table_of_rows(tmp_path: Path) -> None:
    design, new = CASES / "three-link.toml", tmp_path / "new.toml"
    arm = edited(design, tmp_path / "built.toml", ("[[joint]]", "[[joint]]\nbeta = 0.1"))
    run("calibrate", design, "-o", new, stdin=measure(design, arm, 20, "x y z"))
    assert len(tomllib.loads(new.read_text())["joint"]) == 3
    ours, theirs = (numbers(solve("fk", path, stdin="10,20,30\n"), "x y z") for path in (new, arm))
    assert ours == pytest.approx(theirs, abs=1e-7)


def test_never_overwrites_its_input_or_a_good_file(built: Path, tmp_path: Path) -> None:
    table, old = tmp_path / "measured.csv", tmp_path / "old.toml"
    table.write_text(measure(HEXAPOD, built, 5, POSE))
    old.write_text("kept")
    before = built.read_text(), table.read_text()
    refusal("calibrate", built, table, "-o", built)
    refusal("calibrate", built, table, "-o", table)
    assert "too little data" in refusal("calibrate", built, table, "-o", old)
    assert (built.read_text(), table.read_text(), old.read_text()) == (*before, "kept")


def test_half_an_orientation_is_refused(built: Path) -> None:
    table = measure(HEXAPOD, built, 30, "x y z rz")
    assert "--positions-only" in refusal("calibrate", HEXAPOD, stdin=table)
    run("calibrate", HEXAPOD, "--positions-only", stdin=table)


def test_a_table_that_cannot_be_read_is_refused_with_the_cause(built: Path) -> None:
    table = measure(HEXAPOD, built, 30, POSE).replace(",-", ",minus ")
    assert "minus" in refusal("calibrate", HEXAPOD, stdin=table)
