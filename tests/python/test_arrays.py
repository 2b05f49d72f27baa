"""What goes in and comes out: shapes, strides, number types, poses and results."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import RigidTransform, Rotation

import strutwork
from strutwork import Pose


def unaligned(q):
    moved = np.zeros(q.nbytes + 1, np.uint8)[1:].view(float).reshape(q.shape)
    moved[...] = q
    return moved


LAYOUTS = {
    "fortran": np.asfortranarray,
    "strided": lambda q: np.repeat(q, 2, axis=1)[:, ::2],
    "reversed": lambda q: q[::-1].copy()[::-1],
    "read-only": lambda q: np.frombuffer(q.tobytes()).reshape(q.shape),
    "big-endian": lambda q: q.astype(">f8"),
    "unaligned": unaligned,
    "float16": lambda q: q.astype(np.float16),
    "float32": lambda q: q.astype(np.float32),
    "longdouble": lambda q: q.astype(np.longdouble),
    "list": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_poses(hexapod, legs, layout):
    q = legs.astype(np.float16).astype(float)
    assert_array_equal(hexapod.fk(LAYOUTS[layout](q)).matrix, hexapod.fk(q).matrix)
    assert_array_equal(hexapod.fk(LAYOUTS[layout](q)[3]).matrix, hexapod.fk(q[3]).matrix)


def test_only_a_strided_input_is_copied(hexapod):
    def peak_bytes(q):
        tracemalloc.start()
        hexapod.fk(q)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    q = np.full((20_000, 6), 1.5)
    assert peak_bytes(q) < q.nbytes / 10
    assert peak_bytes(np.asfortranarray(q)) >= q.nbytes


@pytest.mark.parametrize("lead", [(), (0,), (1,), (4,)])
def test_fields_follow_the_input_shape(hexapod, ur5, lead):
    for robot in hexapod, ur5, hexapod.to_mechanism():
        result = robot.fk(np.full((*lead, 6), 1.5))
        for name in "ok", "solved", "status", "residual", "iterations", "suspect":
            assert np.shape(getattr(result, name)) == lead
        assert result.position.shape == (*lead, 3)
        assert result.quaternion.shape == (*lead, 4)
        assert result.matrix.shape == (*lead, 4, 4)
        assert robot.ik(result.matrix).q.shape == (*lead, 6)


def test_status_is_the_tables_text_and_failures_are_nan(hexapod):
    result = hexapod.fk([[1.5] * 6, [1.8] * 6, [0.1] * 6, [np.nan] * 6])
    assert result.status.tolist() == ["ok", "out_of_range", "unreachable", "bad_input"]
    assert result.ok.tolist() == [True, False, False, False]
    assert result.solved.tolist() == [True, True, False, False]
    assert np.isnan(result.position[2:]).all()
    assert result[0].status == "ok" and result[0].ok is True and not result[2]
    assert result[result.solved].status.tolist() == ["ok", "out_of_range"]
    assert hexapod.ik(result.matrix).status[-1] == "bad_input"
    assert "4 samples, 1 ok, 1 out_of_range" in repr(result)
    assert [one.status for one in result] == result.status.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.fk(np.ones(5)), r"q must have shape \(6,\) or \(N, 6\), not \(5,\)"),
        (lambda r: r.fk(np.ones((6, 2))), r"not \(6, 2\)"),
        (lambda r: r.fk(np.ones((2, 2, 6))), r"not \(2, 2, 6\)"),
        (lambda r: r.fk(1.5), r"not \(\)"),
        (lambda r: r.fk(np.ones(6, complex)), "real numbers"),
        (lambda r: r.fk(["1"] * 6), "real numbers"),
        (lambda r: r.fk([[1] * 6, [1]]), "real numbers"),
        (lambda r: r.fk(np.ones((3, 6)), qd=np.ones((2, 6))), "qd has 2 samples, but q has 3"),
        (lambda r: r.fk(np.ones(6), qdd=np.ones(6)), "qdd needs qd"),
        (lambda r: r.fk(np.ones(6), threads=-1), "threads"),
        (lambda r: r.ik(np.eye(3)), r"pose must have shape \(4, 4\) or \(N, 4, 4\)"),
        (lambda r: r.ik(), "give either a pose"),
        (lambda r: r.ik(np.eye(4), position=[0, 0, 1]), "give either a pose"),
        (lambda r: r.ik(rotation=[0, 0, 1]), "rotation must be"),
    ],
)
def test_wrong_arguments_name_the_cause(hexapod, ur5, call, message):
    for robot in hexapod, ur5:
        with pytest.raises(strutwork.Error, match=message) as caught:
            call(robot)
        assert isinstance(caught.value, ValueError)


def test_every_form_of_a_pose_gives_the_same_joints(hexapod, legs):
    result = hexapod.fk(legs)
    rotation = Rotation.from_quat(result.quaternion, scalar_first=True)
    assert_allclose(rotation.as_matrix(), result.matrix[:, :3, :3], atol=1e-15)
    transform = RigidTransform.from_components(result.position, rotation)
    for pose in result, result.pose, result.matrix, transform, Pose(result.position, rotation):
        assert_allclose(hexapod.ik(pose).q, legs, atol=1e-10)
    for turn in rotation, result.quaternion, rotation.as_matrix(), result.pose.rotation:
        assert_allclose(hexapod.ik(position=result.position, rotation=turn).q, legs, atol=1e-10)
    assert_allclose(hexapod.ik(transform[0]).q, legs[0], atol=1e-10)
    assert_array_equal(hexapod.ik(rotation).q, hexapod.ik(Pose(hexapod.home.position, rotation)).q)


def test_what_is_no_rotation_is_bad_input(hexapod, ur5):
    for robot in hexapod, ur5:
        assert robot.ik(2 * np.eye(4)).status == "bad_input"
        assert robot.ik(rotation=np.diag([1, 1, -1])).status == "bad_input"
        assert robot.ik(rotation=[0, 0, 0, 0]).status == "bad_input"


@pytest.mark.parametrize("order", ["ZYX", "XYZ", "ZYZ"])
def test_pose_algebra_agrees_with_scipy(rng, order):
    angles = rng.uniform(0.1, 1.4, (5, 3))
    poses = Pose.from_euler(rng.normal(size=(5, 3)), angles, order)
    assert_allclose(
        poses.matrix[:, :3, :3], Rotation.from_euler(order, angles).as_matrix(), atol=1e-14
    )
    assert_allclose(poses.euler(order), angles)
    assert_allclose(
        (poses[0].inverse() @ poses).matrix,
        np.linalg.inv(poses.matrix[0]) @ poses.matrix,
        atol=1e-14,
    )
    assert_allclose(eval(repr(poses[1])).matrix, poses.matrix[1], atol=1e-8)


def test_results_outlive_their_sources_and_pickle(hexapod, legs):
    q = hexapod.ik(hexapod.fk(legs)).q
    hexapod.ik(hexapod.fk(legs[::-1]))
    assert_allclose(q, legs, atol=1e-10)
    for result in hexapod.fk(legs, qd=np.ones(6)), hexapod.fk(legs[0], qd=np.ones(6)):
        copy = pickle.loads(pickle.dumps(result))
        assert repr(copy) == repr(result)
        assert_array_equal(copy.velocity, result.velocity)
        assert_array_equal(pickle.loads(pickle.dumps(result.pose)).matrix, result.matrix)
        with pytest.raises(AttributeError, match="no tau, only status, pose, velocity"):
            _ = result.tau


def test_masked_and_missing_readings_are_not_solved(hexapod, legs):
    masked = np.ma.masked_array(legs[:3], mask=[[0] * 6, [0, 1, 0, 0, 0, 0], [0] * 6])
    objects = legs[:3].astype(object)
    objects[1, 1] = None
    for q in masked, objects:
        result = hexapod.fk(q)
        assert result.status.tolist() == ["ok", "bad_input", "ok"]
        assert_array_equal(result.matrix[2], hexapod.fk(legs[:3]).matrix[2])


def test_a_list_of_results_is_many_poses(hexapod, legs):
    assert_allclose(hexapod.ik([hexapod.fk(row) for row in legs]).q, legs)


def test_reused_memory_never_changes_a_living_result(hexapod, rng):
    q = rng.uniform(1.45, 1.55, (5000, 6))
    view = hexapod.ik(hexapod.fk(q)).q[::2]
    for _ in range(20):
        hexapod.ik(hexapod.fk(q + 0.01))
    assert_allclose(view, q[::2])
