"""Loading, building, saving and pickling."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from program import ROBOTS, run

import strutwork


@pytest.mark.parametrize("path", sorted(ROBOTS.iterdir()), ids=lambda path: path.name)
def test_copies_are_the_same_robot(path, tmp_path):
    tip = "tool" if path.suffix == ".urdf" else None
    robot = strutwork.load(path, tip=tip)
    assert robot.check() == run("check", path, *(["--tip", tip] if tip else [])).stdout
    robot.save(tmp_path / "saved.toml")
    pickled = pickle.loads(pickle.dumps(robot))
    q = (
        np.full(robot.joint_count, 0.1)
        if isinstance(robot, strutwork.Arm)
        else robot.ik(robot.home).q
    )
    for copy in (
        pickled,
        strutwork.build(**robot.to_dict()),
        strutwork.load(tmp_path / "saved.toml"),
    ):
        assert type(copy) is type(robot) and repr(copy) == repr(robot)
        assert copy.joint_names == robot.joint_names
        assert_allclose(copy.ranges, robot.ranges, rtol=1e-15)
        assert_allclose(copy.fk(q).matrix, robot.fk(q).matrix, atol=1e-12, equal_nan=False)
        assert_allclose(copy.dynamics(q=q).tau, robot.dynamics(q=q).tau, atol=1e-8)
    assert pickled.check() == robot.check()


def test_a_platform_built_in_code():
    angles = np.radians([0, 120, 240])
    bases = np.c_[np.cos(angles), np.sin(angles), np.zeros(3)]
    tripod = strutwork.build(
        kind="platform",
        platform={"motion": "translation", "home": strutwork.Pose([0, 0, 1])},
        leg=[{"type": "strut", "base": b, "platform": (0, 0, 0), "range": None} for b in bases],
    )
    assert_allclose(tripod.fk([1.25] * 3).position, [0, 0, 0.75], atol=1e-12)


def test_an_arm_built_in_other_units():
    arm = strutwork.build(
        kind="arm",
        dh="standard",
        units={"length": "mm", "angle": "deg"},
        joint=[{"type": "revolute", "a": np.float32(300), "offset": 90}],
    )
    assert_allclose(arm.fk([0]).position, [0, 0.3, 0], atol=1e-15)


def test_errors_name_the_cause(tmp_path):
    with pytest.raises(
        strutwork.Error, match='^unknown key "bsae"; the nearest known key is "base"'
    ):
        strutwork.build(kind="platform", leg=[{"type": "strut", "bsae": [0, 0, 0]}])
    with pytest.raises(strutwork.Error, match="missing.toml"):
        strutwork.load(tmp_path / "missing.toml")
    with pytest.raises(strutwork.Error, match="tran-vu"):
        strutwork.example("no such robot")
    with pytest.raises(strutwork.Error, match="nowhere"):
        strutwork.load(ROBOTS / "scara.urdf", tip="nowhere")


def test_a_message_about_bytes_that_are_not_text_still_arrives(tmp_path):
    with pytest.raises(strutwork.Error, match="caf"):
        strutwork.load(tmp_path / "caf\udce9.toml")


def test_everything_public_is_documented():
    for name in strutwork.__all__:
        item = getattr(strutwork, name)
        assert item.__doc__, name
        if isinstance(item, type) and item.__module__ == "strutwork._core":
            for member in (m for m in vars(item) if not m.startswith("_")):
                text = getattr(item, member).__doc__.removeprefix(member)
                assert text.rstrip().endswith("."), f"{name}.{member}"
