"""Real URDFs from example-robot-data, against Pinocchio."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin
import pytest
from program import joints, numbers, refusal, rows, run, solve, table_text

DATA = Path(pin.__file__).parents[4] / "share/example-robot-data/robots"
BROKEN = {"ur3.urdf": "no links"}
URDFS = sorted(path for path in DATA.rglob("*.urdf") if path.name not in BROKEN)


def urdf(name: str) -> Path:
    return next(DATA.rglob(name))


def deepest_frame(model: pin.Model) -> int:
    """The link with the most joints between it and the root.

    Alex's finger joints *_q2 mimic joints that do not exist, so chains through them are refused.
    """
    links = [i for i, frame in enumerate(model.frames) if frame.type == pin.FrameType.BODY]
    links = [i for i in links if "_q2" not in model.names[model.frames[i].parentJoint]]
    return max(links, key=lambda i: (len(model.supports[model.frames[i].parentJoint]), i))


def mimics(path: Path) -> dict[str, tuple[str, float, float]]:
    """For each mimic joint, its leader, multiplier and offset."""
    return {
        joint.attrib["name"]: (
            tag.attrib["joint"],
            float(tag.get("multiplier", 1)),
            float(tag.get("offset", 0)),
        )
        for joint in ElementTree.parse(path).findall("joint")
        for tag in joint.findall("mimic")
    }


def test_the_package_is_there() -> None:
    assert len(URDFS) > 60


@pytest.mark.parametrize("path", URDFS, ids=lambda path: path.name)
def test_poses_and_jacobians_match_pinocchio(path: Path) -> None:
    model = pin.buildModelFromUrdf(str(path))
    frame = deepest_frame(model)
    tip = model.frames[frame].name
    chain = list(model.supports[model.frames[frame].parentJoint])[1:]
    if not chain:
        assert "no joint moves" in refusal("check", path, "--tip", tip)
        return

    # Pinocchio's joint values are coupling @ q + offsets.
    followed = mimics(path)
    sources = [followed.get(model.names[i], (model.names[i], 1, 0)) for i in chain]
    leaders = list(dict.fromkeys(leader for leader, _, _ in sources))
    count = len(leaders)
    coupling, offsets = np.zeros((model.nv, count)), np.zeros(model.nv)
    for i, (leader, multiplier, offset) in zip(chain, sources, strict=True):
        coupling[model.idx_vs[i], leaders.index(leader)] = multiplier
        offsets[model.idx_vs[i]] = offset

    q = np.random.default_rng(1).uniform(-3, 3, count)
    data = model.createData()
    values = pin.integrate(model, pin.neutral(model), coupling @ q + offsets)
    jacobian = pin.computeFrameJacobian(model, data, values, frame, pin.LOCAL_WORLD_ALIGNED)
    pin.framesForwardKinematics(model, data, values)

    # A unit speed of each joint in turn gives the Jacobian. A last, empty row makes the exit status
    # the same whether or not `q` is within limits.
    table = np.hstack([np.tile(q, (count, 1)), np.eye(count)])
    text = table_text(f"{joints(count)} {joints(count, 'qd')}", [*table, table[0] * np.nan])
    found = solve("fk", path, "--tip", tip, "--quaternion", stdin=text, status=1)[:-1]
    pose = pin.XYZQUATToSE3(numbers(found, "x y z qx qy qz qw")[0])
    assert pose.homogeneous == pytest.approx(data.oMf[frame].homogeneous, abs=1e-12)
    expected = jacobian.reshape(6, -1) @ coupling
    velocities = numbers(found, "vx vy vz wx wy wz").T
    assert velocities == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("name", "cause"), BROKEN.items())
def test_broken_files_get_one_clear_line(name: str, cause: str) -> None:
    assert cause in refusal("check", urdf(name))


def test_a_tree_needs_a_tip() -> None:
    message = refusal("check", urdf("ur5_robot.urdf"))
    assert all(word in message for word in ("--tip", "ee_link", "tool0"))


@pytest.mark.parametrize(
    ("name", "base", "tip", "count"),
    [
        ("ur5_robot.urdf", "base", "tool0", 6),
        ("panda.urdf", "panda_link0", "panda_rightfinger", 8),
        ("kinova.urdf", "base", "j2s6s200_end_effector", 6),
        ("xarm7.urdf", "link_base", "link_eef", 7),
        ("baxter.urdf", "left_gripper", "right_gripper", 14),
        ("double_pendulum.urdf", "base_link", "link2", 2),
    ],
)
def test_ik_reaches_the_poses_of_fk(name: str, base: str, tip: str, count: int) -> None:
    robot = (urdf(name), "--base", base, "--tip", tip)
    lines = run("check", *robot).stdout.split("\n\n")[1].splitlines()[1 : count + 1]
    ranges = [line.split()[2:5:2] if " to " in line else (-9, 9) for line in lines]
    lower, upper = np.array(ranges, float).T
    q = np.random.default_rng(2).uniform(lower, upper, (200, count))
    poses = run("fk", *robot, "--quaternion", stdin=table_text(joints(count), q)).stdout
    again = solve("fk", *robot, "--quaternion", stdin=run("ik", *robot, stdin=poses).stdout)
    columns = "x y z qw qx qy qz"
    assert numbers(again, columns) == pytest.approx(numbers(rows(poses), columns), abs=1e-9)
