"""Arms from DH tables, through the program."""

from pathlib import Path

import numpy as np
import pytest
from program import CASES, ROBOTS, joints, numbers, refusal, rows, run, solve, table_text

THREE_LINK = CASES / "three-link.toml"
UR5 = ROBOTS / "ur5.toml"
SCARA = (ROBOTS / "scara.urdf", "--tip", "tool")
UR5_JOINTS = "pan lift elbow wrist1 wrist2 wrist3"
POSE = "x y z qw qx qy qz"


def statuses(table: list[dict[str, str]]) -> list[str]:
    return [row["status"] for row in table]


def test_three_link_reference_poses() -> None:
    table = CASES / "three-link.poses.csv"
    expected = rows(table.read_text())
    poses = solve("fk", THREE_LINK, table, "--quaternion")
    assert numbers(poses, POSE) == pytest.approx(numbers(expected, POSE), abs=1e-12)
    found = solve("ik", THREE_LINK, table)
    assert numbers(found, joints(3)) == pytest.approx(numbers(expected, joints(3)), abs=1e-6)


@pytest.mark.parametrize("mode", ["--track", "--independent"])
@pytest.mark.parametrize("columns", ["x y z rx ry rz", "x y z"])
def test_circle_at_full_stretch(columns: str, mode: str) -> None:
    turn = np.arange(-178, 179, 10.0)
    x, y = 0.8 * np.cos(np.radians(turn)), 0.8 * np.sin(np.radians(turn))
    poses = np.column_stack(np.broadcast_arrays(x, y, 0.2, 90, 0, turn))
    text = table_text(columns, poses[:, : len(columns.split())])
    found = solve("ik", THREE_LINK, mode, stdin=text, status=1)
    inside = abs(turn) <= 90
    assert inside.sum() == 18
    assert statuses(found) == ["ok" if ok else "out_of_range" for ok in inside]
    assert numbers(found, joints(3))[inside] == pytest.approx(
        np.outer(turn[inside], [1, 0, 0]), abs=0.02
    )


def test_ur5_at_zero_is_where_its_table_says() -> None:
    pose = solve("fk", UR5, stdin="0,0,0,0,0,0\n")
    expected = [-425 - 392.25, -109.15 - 82.3, 89.159 - 94.65, 90, 0, 0]
    assert numbers(pose, "x y z rx ry rz")[0] == pytest.approx(expected, abs=1e-9)


def test_modified_rows_with_offsets_base_and_tool(tmp_path: Path) -> None:
    robot = tmp_path / "arm.toml"
    robot.write_text("""
        kind = "arm"
        units = { length = "mm", angle = "deg" }
        dh = "modified"
        base = { z = 100, rz = 90 }
        tool = { x = 10, ry = 90 }
        joint = [
          { type = "revolute", d = 50, offset = -90 },
          { type = "prismatic", a = 200, alpha = 90, theta = 90, offset = 5, range = [0, 300] },
        ]""")
    pose = run("fk", robot, stdin="q1,q2\n90,40\n").stdout
    assert numbers(rows(pose), "x y z")[0] == pytest.approx([45, 200, 160])
    assert numbers(solve("ik", robot, stdin=pose), "q1 q2")[0] == pytest.approx([90, 40])
    robot.write_text(robot.read_text().replace("d = 50", "theta = 50"))
    assert ":8: theta is this joint's value; write offset" in refusal("check", robot)


def test_a_direction_leaves_the_spin_free() -> None:
    found = run("ik", UR5, stdin="x,y,z,dx,dy,dz\n400,100,300,0,3,-4\n").stdout
    x, y, z, w, a, b, c = numbers(solve("fk", UR5, "--quaternion", stdin=found), POSE)[0]
    pointer = [2 * (a * c + w * b), 2 * (b * c - w * a), 1 - 2 * (a * a + b * b)]
    assert [x, y, z] == pytest.approx([400, 100, 300], abs=1e-6)
    assert pointer == pytest.approx([0, 0.6, -0.8], abs=1e-9)
    assert statuses(solve("ik", UR5, stdin="x,y,z,dx,dy,dz\n400,100,300,0,0,0\n", status=1)) == [
        "bad_input"
    ]


@pytest.mark.parametrize("columns", ["x y z rz", "x y rz", "x y"])
def test_a_scara_takes_the_columns_that_it_has(columns: str) -> None:
    target = {"x": 0.3, "y": 0.25, "z": 0.1, "rz": 2.5}
    wanted = [target[name] for name in columns.split()]
    found = run("ik", *SCARA, stdin=table_text(columns, wanted)).stdout
    assert numbers(solve("fk", *SCARA, stdin=found), columns)[0] == pytest.approx(wanted, abs=1e-9)


def test_part_of_an_orientation_is_not_guessed() -> None:
    assert "only part of an orientation" in refusal("ik", UR5, stdin="x,y,z,rz\n400,0,300,5\n")
    assert '"dz"' in refusal("ik", UR5, stdin="x,y,z,dx,dy\n400,0,300,1,0\n")


def test_a_guess_picks_the_branch_and_the_turn() -> None:
    q = [300, -60, -100, 20, -70, -200]
    pose = run("fk", UR5, stdin=table_text(joints(6), q)).stdout
    found = solve("ik", UR5, "--guess", "280,-70,-90,0,-90,-180", stdin=pose)
    assert numbers(found, UR5_JOINTS)[0] == pytest.approx(q, abs=1e-5)


def test_rates_go_out_and_back() -> None:
    names = f"{joints(6)} {joints(6, 'qd')} {joints(6, 'qdd')}"
    state = [10, -60, 100, 20, -70, 5, 30, -20, 10, 40, 50, 60, 1, 2, 3, 4, 5, 6]
    motion = run("fk", UR5, stdin=table_text(names, state)).stdout
    found = solve("ik", UR5, "--guess", "0,-50,90,0,-90,0", stdin=motion)
    assert numbers(found, names.replace(joints(6), UR5_JOINTS))[0] == pytest.approx(state, abs=1e-5)


def test_a_tolerance_takes_the_place_of_the_rounding() -> None:
    rounded = "x,y,z,rx,ry,rz\n0.6464,0.3732,0.4,90,-30,30.001\n"
    strict = solve("ik", THREE_LINK, "--tolerance", "1e-9", stdin=rounded, status=1)
    assert statuses(strict) == ["unreachable"]
    found = solve("ik", THREE_LINK, "--tolerance", "1e-4", stdin=rounded)
    assert numbers(found, joints(3))[0] == pytest.approx([30, 0, 30], abs=0.02)


@pytest.mark.parametrize("way", [1, -1])
def test_a_motion_with_no_guess_starts_on_a_branch_that_lasts(way: int) -> None:
    """The shoulder turns up to its limit, which only one elbow can follow."""
    shoulder = way * np.linspace(0, 2.25, 60)
    q = np.c_[shoulder, np.full(60, way * 1.2), np.full(60, 0.1), -shoulder]
    poses = run("fk", *SCARA, stdin=table_text(joints(4), q)).stdout
    found = solve("ik", *SCARA, "--track", stdin=poses)
    assert numbers(found, "shoulder elbow plunge") == pytest.approx(q[:, :3], abs=1e-6)


def test_a_short_arm_reaches_a_whole_pose_from_a_far_guess() -> None:
    pose = run("fk", THREE_LINK, stdin="17,47,67\n").stdout
    found = solve("ik", THREE_LINK, "--guess", "0,30,50", stdin=pose)
    assert numbers(found, joints(3))[0] == pytest.approx([17, 47, 67], abs=1e-6)


def test_answers_do_not_depend_on_threads_or_order() -> None:
    q = np.random.default_rng(1).uniform(-180, 180, (1500, 6))
    head, *poses = run("fk", UR5, stdin=table_text(joints(6), q)).stdout.splitlines(keepends=True)
    forwards = solve("ik", UR5, "--threads", 1, stdin=head + "".join(poses))
    backwards = solve("ik", UR5, "--threads", 3, stdin=head + "".join(reversed(poses)))
    assert forwards == backwards[::-1]
