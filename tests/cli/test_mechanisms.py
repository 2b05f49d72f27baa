"""Mechanism files, and check, ik and fk on them."""

from pathlib import Path

import numpy as np
import pytest
from program import ROBOTS, numbers, refusal, run, solve, table_text

FOUR_BAR = ROBOTS / "four-bar.toml"
LOOPS = "closed_loop: [['left_end', 'right_pin']]\ntype: ['6d']\nname_mot: ['left', 'right']\n"


def five_bar_urdf() -> str:
    """A five-bar upright in the yz plane, with its right angles rounded as exporters do."""
    parts = [
        ("left", "base", "revolute", "0 -0.1 0", "1.5708 -2.2 1.5708"),
        ("right", "base", "revolute", "0 0.1 0", "1.5708 -0.9 1.5708"),
        ("left_elbow", "left_link", "revolute", "0.3 0 0", "0 0 -1.4"),
        ("right_elbow", "right_link", "revolute", "0.3 0 0", "0 0 1.4"),
        ("left_end", "left_elbow_link", "fixed", "0.4 0 0", "0 0 0"),
        ("right_pin", "right_elbow_link", "continuous", "0.4 0 0", "0 0 -1.5"),
        ("tool", "left_elbow_link", "fixed", "0.4 0 0", "0 0 0"),
    ]
    text = '<robot name="five_bar"><link name="base"/>\n'
    for name, parent, kind, xyz, rpy in parts:
        text += f"""<link name="{name}_link"><inertial><origin xyz="0.1 0 0"/><mass value="0.5"/>
          <inertia ixx="1e-4" iyy="4e-3" izz="4e-3" ixy="0" ixz="0" iyz="0"/></inertial></link>
        <joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{name}_link"/>
          <origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="0 0 1"/><limit effort="99" velocity="99"/>
        </joint>\n"""
    return text + "</robot>"


@pytest.fixture
def five_bar(tmp_path: Path) -> Path:
    (tmp_path / "robot.urdf").write_text(five_bar_urdf())
    (tmp_path / "robot.yaml").write_text(LOOPS)
    return tmp_path / "robot.yaml"


def edited(tmp_path: Path, old: str, new: str) -> Path:
    assert old in FOUR_BAR.read_text()
    (tmp_path / "edited.toml").write_text(FOUR_BAR.read_text().replace(old, new, 1))
    return tmp_path / "edited.toml"


def test_check_reports_mobility_and_actuation(five_bar: Path, tmp_path: Path) -> None:
    summary = run("check", five_bar).stdout
    for line in ("6 (3 redundant)", "mobility      2 (0 idle)", "fully actuated", "on tool_link"):
        assert line in summary
    assert run("check", five_bar.with_suffix(".urdf"), "--loops", five_bar).stdout == summary

    five_bar.write_text(LOOPS.replace("'left', ", ""))
    assert "under-actuated: 1 freedom" in run("check", five_bar).stdout
    assert "under-actuated" in refusal("dynamics", five_bar, stdin="q1\n0\n")
    doubled = edited(tmp_path, '["crank"]', '["crank", "rocker"]')
    assert "over-actuated: 1 spare drive" in run("check", doubled).stdout


def test_a_urdf_with_loops_solves_both_ways(five_bar: Path) -> None:
    q = np.array([[0.2, -0.1], [-0.3, 0.1], [0.4, 0.5]])
    poses = solve("fk", five_bar, stdin=table_text("q1 q2", q))
    angles = q + [2.2, 0.9]
    for side, base in enumerate((-0.1, 0.1)):
        elbow = np.c_[base + 0.3 * np.cos(angles[:, side]), 0.3 * np.sin(angles[:, side])]
        assert np.linalg.norm(numbers(poses, "y z") - elbow, axis=1) == pytest.approx(0.4, abs=1e-5)
    for names in ("y z", "x y z rx ry rz"):
        found = solve("ik", five_bar, stdin=table_text(names, numbers(poses, names)))
        assert np.abs(numbers(found, "left right") - q).max() < 1e-8
    assert solve("ik", five_bar, stdin="x,y,z\n0.1,0,0.5\n", status=1)[0]["status"] == "unreachable"
    assert "do not settle" in refusal("dynamics", five_bar, stdin="y\n0\n")


def test_a_toml_file_can_close_a_urdf_and_be_written_out_whole(five_bar: Path) -> None:
    robot = five_bar.with_suffix(".toml")
    robot.write_text("""kind = "mechanism"
        units = { length = "m", angle = "rad" }
        urdf = "robot.urdf"
        driven = ["left", "right"]
        task = { link = "tool_link" }
        [[loop]]
        type = "weld"
        first = { link = "left_end_link" }
        second = { link = "right_pin_link" }""")
    table = "t,y,z\n" + "".join(f"{t},{0.1 * t * t},0.45\n" for t in np.linspace(0, 1, 9))
    expected = numbers(solve("dynamics", five_bar, stdin=table), "tau1 tau2")
    assert numbers(solve("dynamics", robot, stdin=table), "tau1 tau2") == pytest.approx(expected)
    robot.write_text(run("convert", five_bar).stdout)
    assert numbers(solve("dynamics", robot, stdin=table), "tau1 tau2") == pytest.approx(expected)


def test_fk_gives_rates_and_passive_joints_in_the_files_units() -> None:
    (row,) = solve("fk", FOUR_BAR, "--passive", stdin="crank,qd1\n0,90\n")
    rocker = np.pi - np.arccos((400**2 + 500**2 - 700**2) / (2 * 400 * 500))
    assert float(row["q_rocker"]) == pytest.approx(np.degrees(rocker), abs=1e-9)
    assert float(row["y"]) == pytest.approx(500 * np.sin(rocker), abs=1e-9)
    assert float(row["wz"]) == pytest.approx(-90 * 200 / 400, abs=1e-9)


def test_a_guess_chooses_between_the_cranks_two_answers() -> None:
    def crank(*options: str) -> float:
        return float(solve("ik", FOUR_BAR, *options, stdin="rz\n100\n")[0]["crank"])

    first, second = crank(), crank("--guess", "300")
    assert abs(first - second) > 90
    both = solve("fk", FOUR_BAR, stdin=table_text("q1", [[first], [second]]))
    assert numbers(both, "rz") == pytest.approx(100)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["crank"]', '["crunk"]', ':9: there is no joint "crunk"'),
        ('link = "coupler"', 'link = "rod"', 'there is no link "rod"'),
        ("coupler = -30", "cupler = -30", 'the nearest known key is "coupler"'),
        ("task =", "tusk =", 'the nearest known key is "task"'),
        ('"rz"]', '"yaw"]', '"yaw" is not a freedom'),
        ("x = 700", "x = 1700", 'loop "pin" stays open by 0.4 m'),
        ('type = "hinge"', 'type = "weld"', "loop"),
        ('link = "coupler"', 'link = "rocker"', "no moving joint lies between"),
    ],
)
def test_faults_in_a_toml_file_are_named(old: str, new: str, message: str, tmp_path: Path) -> None:
    assert message in refusal("check", edited(tmp_path, old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("6d", "5d", ":2: a loop's type is 3d or 6d"),
        ("left_end", "elbow", ':1: the URDF has no link or joint "elbow"'),
        ("name_mot", "motors", ':3: unknown key "motors"'),
        ("['6d']", "[]", "1 loops but 0 types"),
        ("['6d']", "['6d'", "not valid YAML"),
        ("['6d']", "[" * 5000, "not valid YAML"),
        (LOOPS, "", "needs the keys"),
    ],
    ids=range(7),
)
def test_faults_in_a_loop_file_are_named(old: str, new: str, message: str, five_bar: Path) -> None:
    five_bar.write_text(LOOPS.replace(old, new))
    assert message in refusal("check", five_bar)
