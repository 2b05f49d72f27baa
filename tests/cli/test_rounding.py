"""Tables with the few digits that people save give the answers of exact ones."""

from pathlib import Path

import numpy as np
import pytest
from program import CASES, ROBOTS, joints, numbers, run, solve, table_text

DELTA = ROBOTS / "delta.toml"
HEXAPOD = ROBOTS / "tran-vu.toml"
THREE_LINK = CASES / "three-link.toml"


def written(names: str, values: object, form: str) -> str:
    lines = [names.split(), *([form % x for x in row] for row in np.atleast_2d(values))]
    return "".join(",".join(line) + "\n" for line in lines)


def waves(t: np.ndarray, centre: object, swing: object) -> tuple[np.ndarray, ...]:
    """Sinusoids of about a hertz, and their first two derivatives."""
    w = np.linspace(4, 8, np.size(centre))
    sine, cosine = swing * np.sin(w * t[:, None] + 1), swing * np.cos(w * t[:, None] + 1)
    return centre + sine, w * cosine, -w * w * sine


def assert_close(found: np.ndarray, exact: np.ndarray, share: float) -> None:
    assert np.abs(found - exact).max() < share * np.abs(exact).max()


@pytest.mark.parametrize(
    ("hertz", "form"), [(1000, "%.3f"), (300, "%.3f"), (1000, "%.5g"), (60, "%.4e"), (300, "%.6f")]
)
def test_forces_from_rounded_positions_and_times(hertz: int, form: str) -> None:
    t = np.arange(2 * hertz) / hertz
    state = waves(t, [0, 0, -750], np.array([100, 60, 40]))
    exact = solve("dynamics", DELTA, stdin=table_text("x y z vx vy vz ax ay az", np.hstack(state)))
    found = solve("dynamics", DELTA, stdin=written("t x y z", np.c_[t, state[0]], form))
    assert_close(numbers(found, joints(3, "tau")), numbers(exact, joints(3, "tau")), 0.02)


@pytest.mark.parametrize("options", [[], ["--quaternion"]])
def test_rates_from_rounded_orientations_and_joints(options: list[str], tmp_path: Path) -> None:
    t = np.arange(17_000) / 1000  # More than one block.
    q, _, qdd = waves(t, [1500] * 6, 30)
    readings = written(f"t {joints(6)}", np.c_[t, q], "%.3f")
    names = "t x y z qw qx qy qz" if options else "t x y z rx ry rz"
    poses = solve("fk", HEXAPOD, *options, stdin=table_text(f"t {joints(6)}", np.c_[t, q]))
    for table in [readings, written(names, numbers(poses, names), "%.6f" if options else "%.3f")]:
        path = tmp_path / "motion.csv"
        path.write_text(table)
        assert_close(numbers(solve("dynamics", HEXAPOD, path), joints(6, "qdd")), qdd, 0.03)


def test_samples_worked_out_at_rounded_times_keep_those_times() -> None:
    t = np.round(np.arange(400) / 300, 3)
    q, _, qdd = waves(t, [25] * 3, 10)
    found = solve("dynamics", DELTA, stdin=table_text(f"t {joints(3)}", np.c_[t, q]))
    assert_close(numbers(found, joints(3, "qdd")), qdd, 1e-5)


def test_a_rest_in_round_numbers_does_not_blur_a_fine_motion() -> None:
    t = np.arange(3000) / 1000
    phase = 50 * np.clip(t - 2, 0, None)
    z = 1400 + 0.2 * np.sin(phase) ** 4
    table = written("t x y z rx ry rz", np.c_[t, 0 * t, 0 * t, z, np.zeros((3000, 3))], "%.16g")
    exact = solve("ik", HEXAPOD, stdin=table)
    expected = np.diff(numbers(exact, "q1"), 2, axis=0) * 1e6
    assert_close(numbers(solve("dynamics", HEXAPOD, stdin=table), "qdd1")[1:-1], expected, 0.01)


@pytest.mark.parametrize("mode", ["--track", "--independent"])
@pytest.mark.parametrize("decimals", [3, 6])
def test_a_short_arm_meets_whole_poses_as_nearly_as_they_were_rounded(
    mode: str, decimals: int
) -> None:
    q = waves(np.arange(50) / 50, [0, 30, 50], 20)[0]
    names = "x y z rx ry rz"
    poses = numbers(solve("fk", THREE_LINK, stdin=table_text(joints(3), q)), names)
    guess = ["--guess", "0,30,50"]
    found = solve("ik", THREE_LINK, mode, *guess, stdin=written(names, poses, f"%.{decimals}f"))
    assert numbers(found, joints(3)) == pytest.approx(q, abs=200 * 10.0**-decimals)

    poses[:, 5] += 1000 * 10.0**-decimals
    missed = solve("ik", THREE_LINK, mode, stdin=written(names, poses, f"%.{decimals}f"), status=1)
    assert all(row["status"] != "ok" for row in missed)


def test_a_target_that_can_be_met_is_met_exactly_however_few_its_digits() -> None:
    table = "x,y,z,rx,ry,rz\n0.312,0.254,0.105,0,0,1.234\n"
    (row,) = solve("ik", ROBOTS / "scara.urdf", "--tip", "tool", stdin=table)
    assert float(row["residual"]) < 1e-9


def test_a_mechanism_s_spare_coordinates_may_be_rounded() -> None:
    robot, cranks = ROBOTS / "four-bar.toml", np.c_[50:100:5]
    poses = numbers(solve("fk", robot, stdin=table_text("crank", cranks)), "x y rz")
    found = solve("ik", robot, stdin=written("x y rz", poses, "%.1f"))
    assert numbers(found, "crank") == pytest.approx(cranks, abs=0.5)
    solve("ik", robot, stdin=written("x y rz", poses + [0, 10, 0], "%.1f"), status=1)


def test_spare_legs_may_disagree_by_their_rounding(tmp_path: Path) -> None:
    robot = tmp_path / "small.toml"
    robot.write_text(
        'kind = "platform"\nunits = { length = "m", angle = "deg" }\n'
        'platform = { motion = "translation", home = { z = 0.15 }, symmetry = 5 }\n'
        'leg = [{ type = "strut", base = [0.1, 0, 0], platform = [0.02, 0, 0] }]\n'
    )
    points = np.random.default_rng(1).uniform(-0.02, 0.02, (40, 3)) + [0, 0, 0.15]
    lengths = numbers(solve("ik", robot, stdin=table_text("x y z", points)), joints(5))
    found = solve("fk", robot, stdin=written(joints(5), lengths, "%.3f"))
    assert numbers(found, "x y z") == pytest.approx(points, abs=2e-3)
    lengths[:, 0] += 0.01
    done = run("fk", robot, stdin=written(joints(5), lengths, "%.3f"), status=1)
    assert "40 inconsistent" in done.stderr


def test_rounded_angles_and_quaternion_agree() -> None:
    (row,) = solve(
        "ik", HEXAPOD, stdin="x,y,z,rx,ry,rz,qw,qx,qy,qz\n0,0,1400,5,0,0,0.999,0.044,0,0\n"
    )
    (exact,) = solve("ik", HEXAPOD, stdin="0,0,1400,5,0,0\n")
    assert numbers([row], joints(6)) == pytest.approx(numbers([exact], joints(6)), abs=0.5)
