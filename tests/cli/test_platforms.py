"""check, ik and fk on platforms, against the reference tables."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from program import (
    CASES,
    ROBOTS,
    joints,
    numbers,
    refusal,
    rows,
    run,
    solve,
    table_text,
)

ANGLES = "x y z rx ry rz"
QUATERNION = "qw qx qy qz"
TRAN_VU = CASES / "tran-vu.toml"
HEXAPODS = {  # Legs, and a length that is no more than the robot's size.
    "tran-vu": (6, 1500),
    "linuxcnc": (6, 29),
    "cogiro": (8, 10),
    "rubin-camera": (6, 490e3),
}
both_methods = pytest.mark.parametrize("method", ["newton", "matrix"])


def case(name):
    return rows((CASES / name).read_text())


@both_methods
@pytest.mark.parametrize("name", HEXAPODS)
def test_fk_gives_the_reference_poses(name, method):
    legs, size = HEXAPODS[name]
    expected = case(f"{name}.poses.csv")
    readings = table_text(joints(legs), numbers(expected, joints(legs)))
    found = solve("fk", CASES / f"{name}.toml", "--method", method, "--quaternion", stdin=readings)
    assert_allclose(numbers(found, "x y z"), numbers(expected, "x y z"), rtol=0, atol=1e-9 * size)
    assert_allclose(numbers(found, QUATERNION), numbers(expected, QUATERNION), rtol=0, atol=5e-10)


@pytest.mark.parametrize("name", HEXAPODS)
def test_ik_gives_the_reference_lengths(name):
    legs, size = HEXAPODS[name]
    expected = case(f"{name}.poses.csv")
    poses = table_text(f"x y z {QUATERNION}", numbers(expected, f"x y z {QUATERNION}"))
    found = solve("ik", CASES / f"{name}.toml", stdin=poses)
    assert_allclose(
        numbers(found, joints(legs)), numbers(expected, joints(legs)), rtol=0, atol=1e-12 * size
    )


@both_methods
@pytest.mark.parametrize(
    ("table", "length", "angle"),
    [
        ("tran-vu.printed", 1, 0.04),
        ("tran-vu.exact", 1e-6, 1e-6),
        ("linuxcnc.genhexkins", 1e-12, np.degrees(1e-12)),
    ],
)
def test_fk_meets_the_published_tables(table, length, angle, method):
    robot = CASES / f"{table.split('.')[0]}.toml"
    found = solve("fk", robot, CASES / f"{table}.csv", "--method", method)
    expected = case(f"{table}.csv")
    for names, tolerance in [("x y z", length), ("rx ry rz", angle)]:
        assert_allclose(numbers(found, names), numbers(expected, names), rtol=0, atol=tolerance)


def test_ik_meets_genhexkins():
    found = solve("ik", CASES / "linuxcnc.toml", CASES / "linuxcnc.genhexkins.csv")
    expected = numbers(case("linuxcnc.genhexkins.csv"), joints(6))
    assert_allclose(numbers(found, joints(6)), expected, rtol=0, atol=1e-12)


def test_a_design_that_is_always_singular_is_refused():
    message = refusal("check", CASES / "similar-hexagons.toml")
    assert "similar-hexagons.toml" in message and "singular" in message


@both_methods
@pytest.mark.parametrize(
    ("name", "legs", "motion"),
    [
        ("delta", 3, "x y z vx vy vz ax ay az"),
        ("do-3rrr", 3, "x y rz vx vy wz ax ay alz"),
        ("stewart", 6, f"x y z {QUATERNION} vx vy vz wx wy wz ax ay az alx aly alz"),
    ],
)
def test_a_motion_and_its_rates_come_back(name, legs, motion, method):
    robot, expected = CASES / f"{name}.toml", case(f"{name}.dynamics.csv")
    moved = run("ik", robot, stdin=table_text(f"t {motion}", numbers(expected, f"t {motion}")))
    q = numbers(rows(moved.stdout), joints(legs))
    assert_allclose(np.sin((q - numbers(expected, joints(legs))) / 2), 0, atol=1e-10)

    speeds = numbers(rows(moved.stdout), joints(legs, "qd"))
    differences = np.gradient(q, numbers(expected, "t")[:, 0], axis=0, edge_order=2)
    assert_allclose(speeds, differences, atol=0.02 * np.abs(speeds).max())

    form = ["--quaternion"] if "qw" in motion else []
    back = solve("fk", robot, "--method", method, *form, stdin=moved.stdout)
    assert_allclose(numbers(back, motion), numbers(expected, motion), rtol=0, atol=1e-9)


@pytest.mark.parametrize("name", [line.split()[0] for line in run("example").stdout.splitlines()])
def test_examples_are_bundled_and_pass_check(name):
    path = ROBOTS / f"{name}.toml"
    assert run("example", name).stdout == path.read_text()
    assert "outside" not in run("check", path).stdout


def test_check_shows_the_joints_at_home():
    length = np.linalg.norm(
        [965.9258262891 - 388.9087296526, 388.9087296526 - 258.8190451025, 1378.5]
    )
    assert run("check", TRAN_VU).stdout.count(f"{length:.7g} mm") == 6


def test_a_pivot_stays_put_in_a_turn():
    turned = run("ik", TRAN_VU, "--pivot", "0,0,200", stdin="x,y,z,rx,ry,rz\n0,0,1378,10,0,0\n")
    origin = [0, 200 * np.sin(np.radians(10)), 1378 + 200 * (1 - np.cos(np.radians(10)))]
    found = solve("fk", TRAN_VU, stdin=turned.stdout)
    assert_allclose(numbers(found, ANGLES), [[*origin, 10, 0, 0]], atol=1e-8)


@pytest.mark.parametrize("guess", ["0,0,-1300,0,0,5", "z=-1300, yaw=5"])
def test_a_guess_chooses_the_assembly(guess):
    found = solve("fk", TRAN_VU, "--guess", guess, stdin="1500," * 5 + "1500\n")
    assert float(found[0]["z"]) == pytest.approx(-1378.451284654)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--guess", "1,2"], "--guess: it needs 6 numbers"),
        (["--guess", "w=2"], "w=2"),
        (["--guess", "z=0"], "singular"),
        (["--pivot", "1,2,x"], '--pivot: "x" is not a number'),
        (["--method", "best"], "--method"),
        (["--threads", "-2"], "--threads"),
        (["--track", "--independent"], "--track"),
        (["--colour"], "--colour"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    assert cause in refusal("fk", TRAN_VU, *arguments, stdin="1500," * 5 + "1500\n")


def test_fk_without_a_home_asks_for_a_guess():
    assert "--guess" in refusal("fk", CASES / "dietmaier.toml", stdin="1,1,1,1,1,1\n")


def test_each_row_has_its_status_and_spoils_no_other():
    lengths = [[1500] * 6, [1750] * 6, [100] * 6, [np.nan] * 6, [1500] * 6]
    for mode in ["--track", "--independent"]:
        done = run("fk", TRAN_VU, mode, stdin=table_text(joints(6), lengths), status=1)
        found = rows(done.stdout)
        statuses = [row["status"] for row in found]
        assert statuses[:2] == ["ok", "out_of_range"] and statuses[3:] == ["bad_input", "ok"]
        assert [row["z"] == "" for row in found] == [False, False, True, True, False]
        assert float(found[4]["z"]) == pytest.approx(1378.451284654)
        assert "3 of 5 rows" in done.stderr and "1 bad_input, at line 5" in done.stderr


def test_a_motion_through_a_singularity_is_not_followed():
    turning = [[0, 0, 1100, 0, 0, angle] for angle in np.arange(0.05, 120, 0.1)]  # Singular at 90°.
    moved = run("ik", TRAN_VU, stdin=table_text(ANGLES, turning), status=1)
    done = run("fk", TRAN_VU, "--track", stdin=moved.stdout, status=1)
    assert {row["status"] for row in rows(done.stdout)[900:]} == {"singular"}
    assert "ran into a singularity" in done.stderr


def test_redundant_legs_name_a_faulty_reading_and_do_without_a_missing_one():
    robot, pose = CASES / "cogiro.toml", [0.5, -0.3, 2.2, 3, -4, 5]
    q = np.repeat(numbers(solve("ik", robot, stdin=table_text(ANGLES, pose)), joints(8)), 2, axis=0)
    q[0, 1] += 0.3
    q[1, 5] = np.nan
    found = solve("fk", robot, stdin=table_text(joints(8), q).replace("nan", ""), status=1)
    assert [(r["status"], r["suspect"]) for r in found] == [("inconsistent", "q2"), ("ok", "")]
    assert_allclose(numbers(found, ANGLES), [pose, pose], atol=1e-7)


def test_one_spare_leg_cannot_place_a_fault():
    done = run("fk", ROBOTS / "shake-table.toml", stdin="0,0,0,0.01,0,0,0\n", status=1)
    row = rows(done.stdout)[0]
    assert (row["status"], row["suspect"], row["z"]) == ("inconsistent", "", "")
    assert "could not be placed" in done.stderr


def test_deviations_match_the_scatter_of_noisy_readings():
    robot = ROBOTS / "tran-vu.toml"
    q = np.random.default_rng(1).normal(1500, 0.01, (1000, 6))
    found = solve("fk", robot, "--covariance", "--conditioning", stdin=table_text(joints(6), q))
    stated = numbers(found, " ".join(f"sd_{name}" for name in ANGLES.split()))[0]
    assert_allclose(stated, numbers(found, ANGLES).std(axis=0), rtol=0.1)
    assert f"conditioning  {float(found[0]['conditioning']):.3g}" in run("check", robot).stdout


@pytest.mark.parametrize(("name", "sector"), [("delta", 1), ("rotary-hexapod", 2)])
def test_symmetry_gives_the_legs_that_could_be_written_out(name, sector, tmp_path):
    whole, short = ROBOTS / f"{name}.toml", tmp_path / "short.toml"
    kept = "[[leg]]".join(whole.read_text().split("[[leg]]")[: 1 + sector])
    short.write_text(kept.replace("[platform]", "[platform]\nsymmetry = 3"))
    readings = table_text(joints(3 * sector), [10 + 3 * i for i in range(3 * sector)])
    found, expected = (solve("dynamics", robot, stdin=readings) for robot in (short, whole))
    forces = joints(3 * sector, "tau")
    assert_allclose(numbers(found, forces), numbers(expected, forces), rtol=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("a = [" + "1," * (1 << 20) + "]", "over the limit of 2097152", id="bytes"),
        pytest.param("[[leg]]\n" * 100_000, 'at most 2000 of "leg"', id="tables"),
        pytest.param("platform.symmetry = 1000000", "from 1 to 32", id="symmetry"),
    ],
)
def test_a_file_past_a_limit_is_refused(text, cause, tmp_path):
    robot = tmp_path / "robot.toml"
    robot.write_text('kind = "Platform"\nunits = { length = "MM", angle = "deg" }\n' + text)
    assert cause in refusal("check", robot)
