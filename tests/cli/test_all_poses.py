import numpy as np
import pytest
from program import CASES, joints, numbers, refusal, rows, solve, table_text

HEXAPOD = CASES / "tran-vu.toml"


@pytest.mark.parametrize(("name", "size"), [("dietmaier", 1), ("linuxcnc", 45), ("tran-vu", 2000)])
def test_lists_exactly_the_reference_poses(name: str, size: float) -> None:
    reference = rows((CASES / f"{name}.all-poses.csv").read_text())
    one_each = list({row["row"]: row for row in reference}.values())
    readings = table_text(joints(6), numbers(one_each, joints(6)))
    found = solve("fk", CASES / f"{name}.toml", "--all", "--quaternion", stdin=readings)
    assert [row["row"] for row in found] == [row["row"] for row in reference]

    for expected in reference:
        listed = [row for row in found if row["row"] == expected["row"]]
        shift = np.abs(numbers(listed, "x y z") - numbers([expected], "x y z")).max(axis=1) / size
        ours, theirs = numbers(listed, "qw qx qy qz"), numbers([expected], "qw qx qy qz")
        turn = np.minimum(np.abs(ours - theirs).max(axis=1), np.abs(ours + theirs).max(axis=1))
        assert np.count_nonzero(np.maximum(shift, turn) < 1e-8) == 1


def test_the_connected_pose_is_the_one_that_fk_gives() -> None:
    readings = "t,q1,q2,q3,q4,q5,q6\n0.5,1450,1500,1475,1550,1650,1485\n"
    found = solve("fk", HEXAPOD, "--all", stdin=readings)
    assert [row["connected"] for row in found] == ["1"] + ["0"] * (len(found) - 1)
    assert {row["t"] for row in found} == {"0.5"}
    assert np.abs(numbers(found, "rx ry rz")).max() <= 180
    names = "x y z rx ry rz conditioning"
    single = solve("fk", HEXAPOD, "--conditioning", stdin=readings)
    assert numbers(found[:1], names) == pytest.approx(numbers(single, names), abs=1e-8)


def test_a_row_with_no_pose_gets_a_line_that_says_why() -> None:
    readings = f"{joints(6).replace(' ', ',')}\n1,1,1,1,1,1\n1500,,1500,1500,1500,1500\n"
    found = solve("fk", HEXAPOD, "--all", stdin=readings, status=1)
    assert [(row["row"], row["x"], row["status"]) for row in found] == [
        ("1", "", "unreachable"),
        ("2", "", "bad_input"),
    ]


def test_a_singular_pose_is_written() -> None:
    lengths = solve("ik", HEXAPOD, stdin="x,y,z,rx,ry,rz\n0,0,1100,0,0,90\n", status=1)
    readings = table_text(joints(6), numbers(lengths, joints(6)))
    found = solve("fk", HEXAPOD, "--all", stdin=readings, status=1)
    singular = [row for row in found if row["status"] == "singular" and float(row["z"]) > 0]
    assert numbers(singular, "z rz") == pytest.approx(np.array([[1100, 90]]), abs=1e-3)


def test_a_delta_has_two_poses_in_its_own_columns() -> None:
    found = solve("fk", CASES / "delta.toml", "--all", stdin="q1,q2,q3\n0.3,0.3,0.3\n", status=1)
    assert [row["status"] for row in found] == ["ok", "out_of_range"]
    assert "rz" not in found[0]


def test_options_of_a_single_solve_are_refused() -> None:
    readings = "1500,1500,1500,1500,1500,1500\n"
    assert "--guess" in refusal("fk", HEXAPOD, "--all", "--guess", "z=1400", stdin=readings)
