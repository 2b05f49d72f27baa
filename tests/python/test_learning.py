"""Training networks, solving with them, and their files."""

import pickle

import numpy as np
import onnx
import onnxruntime
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from program import ROBOTS, TABLES, run

import strutwork

BOX = {"x": 0.05, "y": 0.05, "z": (1.3, 1.45), "rx": 0.1, "ry": 0.1, "rz": 0.1}


@pytest.fixture(scope="module")
def rbf(hexapod):
    return hexapod.train(box=BOX, centres=150)


@pytest.fixture(scope="module")
def arm():
    return strutwork.example("three-link")


@pytest.fixture(scope="module")
def mlp(arm):
    return arm.train(task="position", steps=100)


@pytest.fixture
def angles(arm, rng):
    return rng.uniform(*arm.ranges.T, (300, 3))


def run_onnx(model, **inputs):
    onnx.checker.check_model(model, full_check=True)
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, inputs)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("delta", {"centres": 30, "seed": 4}),
        ("delta", {"rule": "sample", "centres": 20, "eta": 0.01, "e_max": 1e-9, "epochs": 3}),
        ("three-link", {"preset": "article", "steps": 50}),
        ("three-link", {"task": "direction", "steps": 5}),
    ],
)
def test_the_file_is_the_programs(name, options, tmp_path):
    words = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    printed = run("train", ROBOTS / f"{name}.toml", "-o", tmp_path / "program.net", *words).stdout
    net = strutwork.example(name).train(**options)
    net.save(tmp_path / "python.net")
    assert (tmp_path / "python.net").read_bytes() == (tmp_path / "program.net").read_bytes()
    assert repr(net.unseen) in printed


@pytest.mark.parametrize("method", ["rbf", "newton", "matrix"])
@pytest.mark.parametrize("track", [False, True])
def test_fk_is_the_exact_solvers(hexapod, rbf, legs, method, track):
    legs[7] = np.nan
    speeds = np.linspace(0, 0.1, 6)
    exact, learned = (
        hexapod.fk(legs, qd=speeds),
        rbf.fk(legs, qd=speeds, method=method, track=track),
    )
    assert_array_equal(learned.status, exact.status)
    assert_allclose(learned.matrix, exact.matrix, rtol=0, atol=1e-6)
    assert_allclose(learned.velocity, exact.velocity, rtol=0, atol=1e-6)
    assert_array_equal(rbf.fk(legs[0], method=method, track=track).matrix, learned.matrix[0])


def test_a_raw_pass_is_ok_only_within_the_tolerance(rbf, legs):
    assert not rbf.fk(legs, raw=True, tolerance=1e-12).solved.any()
    assert_array_equal(rbf.fk(legs, raw=True, tolerance=0.01).matrix, rbf.propose(legs).matrix)
    assert rbf.fk(legs[0], factor=0.5).iterations > rbf.fk(legs[0]).iterations


def test_ik_meets_its_targets(arm, mlp, angles):
    targets = arm.fk(angles).position
    solved = mlp.ik(position=targets, velocity=[0.01, 0, 0, 0, 0, 0])
    moved = arm.fk(solved.q, qd=solved.qd)[solved.ok]
    assert solved.ok.mean() > 0.99
    assert_allclose(moved.position, targets[solved.ok], rtol=0, atol=1e-9)
    assert_allclose(moved.velocity[:, 0], 0.01)
    assert_array_equal(mlp.ik(position=targets[0]).q, solved.q[0])

    raw = mlp.ik(position=targets, raw=True)
    assert not raw.solved.any()
    assert_allclose(np.linalg.norm(arm.fk(raw.nearest_q).position - targets, axis=1), raw.residual)


def test_ik_all_gives_both_elbows(arm, mlp):
    target = arm.fk(np.radians([20, 10, 50])).position
    found = mlp.ik_all(position=np.tile([target, [5, 0, 0]], (200, 1)))
    assert_array_equal(np.bincount(found.row), [2, 1] * 200)
    elbows = np.degrees(found[found.row == 398].q).round(5).tolist()
    assert sorted(elbows) == [[20, 10, 50], [20, 60, -50]]
    assert found[-1].status == "unreachable"


def test_a_motion_keeps_to_one_elbow(mlp):
    turn = np.linspace(-1.3, 1.3, 200)
    circle = 0.6 * np.c_[np.cos(turn), np.sin(turn), np.ones(200)]
    assert np.ptp(mlp.ik(position=circle, track=True).q[:, 2]) < 1e-6


def test_measured_pairs_train_a_network(arm, angles, rng):
    delta = strutwork.example("delta")
    q = rng.uniform(0, 0.8, (500, 3))
    q[1] = q[0]
    net = delta.train(q, delta.fk(q))
    assert (net.left_out, net.unseen.samples) == (1, 100)
    misses = np.linalg.norm(net.propose(q).position - delta.fk(q).position, axis=1)
    assert_allclose(net.evaluate(q, delta.fk(q)).raw_position, np.sort(misses), atol=1e-12)
    assert misses.mean() < 5e-4

    positions = arm.fk(angles).position
    assert arm.train(angles, position=positions, steps=5).features(position=[1, 2, 3]).shape == (3,)
    with pytest.raises(strutwork.Error, match="^task pose needs measurements with orientations"):
        arm.train(angles, position=positions, task="pose")


def test_networks_load_and_pickle(hexapod, arm, rbf, mlp, legs, tmp_path):
    rbf.save(tmp_path / "rbf.net")
    loaded, pickled = hexapod.load_network(tmp_path / "rbf.net"), pickle.loads(pickle.dumps(rbf))
    for copy in loaded, pickled:
        assert_array_equal(copy.fk(legs).matrix, rbf.fk(legs).matrix)
        assert_array_equal(copy.curve, rbf.curve)
    assert loaded.unseen is None and repr(pickled.unseen) == repr(rbf.unseen)
    assert_array_equal(pickle.loads(pickle.dumps(mlp)).propose(np.eye(4)), mlp.propose(np.eye(4)))
    assert hexapod.name in repr(loaded) and "150 centres" in repr(loaded)
    for other in arm, strutwork.example("shake-table"):
        with pytest.raises(strutwork.Error, match="rbf.net.*another robot"):
            other.load_network(tmp_path / "rbf.net")


def test_unusable_arguments_name_their_keywords(hexapod, arm, rbf, mlp, legs):
    for call, message in [
        (lambda: hexapod.train(e_max=1), "^eta, e_max and epochs need rule sample"),
        (lambda: hexapod.train(rule="adam"), "rule must be one of"),
        (lambda: hexapod.train(legs), "both q and their poses"),
        (lambda: hexapod.train(legs[:0], np.empty((0, 4, 4))), "no measured pairs"),
        (lambda: rbf.fk(legs, method="newton", raw=True), "need method rbf"),
        (lambda: rbf.fk(legs[0], factor=2), "between 0 and 2"),
        (lambda: mlp.ik(position=[0.5, 0, 0.5], axes="xy"), "trained on targets with x, y, z"),
        (lambda: mlp.ik(np.eye(4), raw=True, track=True), "cannot go with track"),
        (lambda: arm.report(net=rbf, workspace=False), "another robot"),
    ]:
        with pytest.raises(strutwork.Error, match=message):
            call()


def test_training_stops_when_progress_raises(arm):
    def stop(fraction):
        assert fraction < 1
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arm.train(preset="article", steps=10_000_000, progress=stop)


def test_the_report_is_the_programs(hexapod, rbf, tmp_path):
    log, net, page = TABLES / "tran-vu-log.csv", tmp_path / "rbf.net", tmp_path / "page.html"
    rbf.save(net)
    run("report", ROBOTS / "tran-vu.toml", log, "--no-workspace", "--net", net, "-o", page)
    assert hexapod.report(log, workspace=False, net=rbf).html == page.read_text()


@pytest.mark.parametrize("name", ["tran-vu", "rotary-hexapod", "do-3rrr", "cable-robot"])
def test_onnx_runtime_gives_an_rbfs_poses(name, rng):
    keys = strutwork.example(name).to_dict()
    if name == "tran-vu":
        keys["platform"]["home"] = strutwork.Pose.from_euler([0, 0, 1.4], [0.1, 0.05, -0.08])
    robot = strutwork.build(**keys)
    net = robot.train(centres=60)
    q = robot.ik(robot.home).q + rng.uniform(-0.02, 0.02, (20, robot.joint_count))
    q[0, 0] += 2 * np.pi * (keys["leg"][0]["type"] == "crank")
    position, quaternion = run_onnx(net.to_onnx(), q=q)
    assert_allclose(position, net.propose(q).position, rtol=0, atol=1e-8)
    assert_allclose(quaternion, net.propose(q).quaternion, rtol=0, atol=1e-8)


@pytest.mark.parametrize("preset", ["branches", "article"])
def test_onnx_runtime_gives_an_mlps_joints(arm, angles, preset, tmp_path):
    net, targets = arm.train(preset=preset, steps=20), arm.fk(angles)
    net.to_onnx(tmp_path / "arm.onnx")
    (q,) = run_onnx(onnx.load(tmp_path / "arm.onnx"), features=net.features(targets))
    assert q.shape == (300, net.heads, 3)
    assert_allclose(q, net.propose(targets), rtol=0, atol=1e-5)
