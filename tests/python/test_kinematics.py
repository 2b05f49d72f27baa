"""Kinematics against the reference tables, differences and the program."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from program import CASES, ROBOTS, TABLES, numbers, solve

import strutwork
from strutwork import Pose


@pytest.mark.parametrize("name", ["tran-vu", "linuxcnc", "cogiro", "rubin-camera", "three-link"])
def test_reference_poses(name):
    robot = strutwork.load(CASES / f"{name}.toml")
    table = robot.read_table(CASES / f"{name}.poses.csv")
    assert_allclose(robot.fk(table["q"]).matrix, table["pose"].matrix, atol=1e-8 * robot.size)
    back = robot.fk(robot.ik(table["pose"]).q)
    assert_allclose(back.matrix, table["pose"].matrix, atol=1e-7 * robot.size)


def test_a_log_gives_the_programs_poses(hexapod):
    log = TABLES / "tran-vu-log.csv"
    expected = solve("fk", ROBOTS / "tran-vu.toml", log)
    q = hexapod.read_table(log)["q"]
    tracker = hexapod.tracker()
    for result in hexapod.fk(q, track=True), hexapod.fk(q, method="matrix"), tracker.update(q):
        assert_allclose(1000 * result.position, numbers(expected, "x y z"), atol=1e-6)
        assert_allclose(np.degrees(result.pose.euler()), numbers(expected, "rz ry rx"), atol=1e-6)
    assert tracker.update([np.nan] * 6).status == "bad_input"
    assert_array_equal(tracker.pose.position, result.position[-1])
    assert not tracker.lost and tracker.singularity_distance > 0
    with pytest.raises(strutwork.Error, match="cannot start"):
        tracker.reset(np.zeros((4, 4)))


def test_tables_are_written_in_the_files_units(hexapod, legs, tmp_path):
    path = tmp_path / "poses.csv"
    hexapod.write_table(path, t=np.arange(len(legs)), pose=hexapod.fk(legs))
    assert_allclose(
        numbers(solve("ik", ROBOTS / "tran-vu.toml", path), "q1 q6"), 1000 * legs[:, [0, 5]]
    )
    assert list(hexapod.read_table(path)) == ["t", "pose"]


@pytest.mark.parametrize("kind", ["platform", "arm", "mechanism"])
def test_rates_agree_with_differences(hexapod, ur5, legs, rng, kind):
    robot = {"platform": hexapod, "arm": ur5, "mechanism": hexapod.to_mechanism()}[kind]
    q, qd, qdd, h = legs[:5], *rng.uniform(-0.1, 0.1, (2, 5, 6)), 1e-3
    before, now, after = (
        robot.fk(q + t * qd + t * t / 2 * qdd, qd=qd + t * qdd, qdd=qdd) for t in (-h, 0, h)
    )
    assert_allclose(now.velocity[:, :3], (after.position - before.position) / (2 * h), atol=1e-6)
    assert_allclose(now.acceleration, (after.velocity - before.velocity) / (2 * h), atol=1e-5)
    near = {"guess": q} if kind == "arm" else {}
    back = robot.ik(now, velocity=now.velocity, acceleration=now.acceleration, **near)
    assert_allclose(back.qd, qd, atol=1e-6)
    assert_allclose(back.qdd, qdd, atol=1e-6)
    if kind == "platform":
        assert_allclose(np.matvec(robot.jacobian(now), now.velocity), qd, atol=1e-9)
    if kind == "arm":
        assert_allclose(np.matvec(robot.jacobian(q), qd), now.velocity, atol=1e-12)


def test_a_platform_with_no_home_needs_a_guess(hexapod, legs):
    keys = hexapod.to_dict()
    del keys["platform"]["home"]
    robot = strutwork.build(**keys)
    for q in legs, legs[0]:
        with pytest.raises(strutwork.Error, match="no home"):
            robot.fk(q)
        assert_allclose(robot.fk(q, guess=hexapod.home).matrix, hexapod.fk(q).matrix, atol=1e-12)


def test_leg_points_and_pivot(hexapod, legs):
    poses = hexapod.fk(legs)
    points = hexapod.leg_points(poses)
    assert_allclose(np.linalg.norm(points[:, :, 2] - points[:, :, 1], axis=-1), legs)
    moved = hexapod.with_pivot([0, 0, 0.3])
    assert_allclose(moved.leg_points(moved.fk(legs)), points, atol=1e-9)
    assert not np.allclose(moved.fk(legs).position, poses.position)


def test_covariance_matches_noisy_readings(hexapod, rng):
    q = 1.5 + rng.normal(0, 1e-5, (5000, 6))
    predicted = hexapod.covariance(hexapod.fk([1.5] * 6))
    assert_allclose(hexapod.fk(q).position.var(axis=0), np.diag(predicted)[:3], rtol=0.1)
    assert 0 < hexapod.conditioning(hexapod.home) <= 1


def test_a_faulty_sensor_is_named(hexapod, rng):
    keys = hexapod.to_dict()
    keys["leg"] += [
        {**leg, "platform": leg["platform"] + rng.uniform(-0.1, 0.1, 3)} for leg in keys["leg"]
    ]
    robot = strutwork.build(**keys)
    true = hexapod.fk([1.5] * 6)
    q = robot.ik(true).q
    q[3] += 0.005
    result = robot.fk(q)
    assert (result.status, result.suspect) == ("inconsistent", 3)
    assert_allclose(result.matrix, true.matrix, atol=1e-8)


def test_dietmaiers_forty_poses():
    robot = strutwork.load(CASES / "dietmaier.toml")
    table = robot.read_table(CASES / "dietmaier.all-poses.csv")
    q = robot.ik(table["pose"][0]).q
    found = robot.all_poses(q)
    assert found.status == "ok" and len(found.poses) == 40
    gaps = np.abs(found.poses.matrix[:, None] - table["pose"].matrix).max(axis=(2, 3))
    assert gaps.min(axis=0).max() < 1e-6
    assert [len(each.poses) for each in robot.all_poses([q, np.nan * q])] == [40, 0]


def test_the_connected_pose_is_fks(hexapod, legs):
    poses = hexapod.all_poses(legs[0]).poses
    assert_allclose(poses[poses.connected].matrix, [hexapod.fk(legs[0]).matrix], atol=1e-9)
    assert poses[0].connected is True
    assert poses[0].conditioning == pytest.approx(hexapod.conditioning(poses[0]))


def test_an_arms_task_is_what_is_given(ur5):
    three_link = strutwork.example("three-link")
    point = three_link.fk([0.3, 0.5, 0.4]).position
    assert_allclose(three_link.fk(three_link.ik(position=point).q).position, point, atol=1e-8)
    aimed = ur5.fk(ur5.ik(position=[0.4, 0.1, 0.3], direction=[0, 0, -2]).q)
    assert_allclose(aimed.matrix[:3, 2], [0, 0, -1], atol=1e-8)
    assert_allclose(
        ur5.fk(ur5.ik(position=[0.4, 0.1, 9], axes="xy").q).position[:2], [0.4, 0.1], atol=1e-8
    )
    far = ur5.ik(position=[5, 0, 0])
    assert far.status == "unreachable" and np.isnan(far.q).all()
    assert ur5.fk(far.nearest_q).position[0] > 0.8


def test_an_arm_tracker_stays_on_its_branch(ur5):
    q = np.linspace([0.3, -1.2, 1.5, -0.8, 1.1, 0.2], [1, -1, 1, -1, 1, 1], 30)
    poses = ur5.fk(q)
    assert_allclose(ur5.ik(poses, guess=q[0], track=True).q, q, atol=1e-7)
    tracker = ur5.tracker(q[0])
    assert_allclose([tracker.update(pose).q for pose in poses.matrix], q, atol=1e-7)
    assert_allclose(tracker.q, q[-1], atol=1e-7)
    with pytest.raises(strutwork.Error, match="aim"):
        tracker.update(position=[0.4, 0, 0.3])


def test_a_mechanism_agrees_with_its_platform():
    platform = strutwork.example("do-3rrr")
    mechanism = platform.to_mechanism()
    poses = platform.home @ Pose.from_euler(np.linspace(0, [0.02, 0.01, 0], 5), [0.05, 0, 0])
    expected = platform.ik(poses).q
    for result in mechanism.ik(poses, passive=True), mechanism.tracker().ik(poses, passive=True):
        assert_allclose(result.q, expected, atol=1e-8)
        assert result.extras and all(np.isfinite(v).sum() == 5 for v in result.extras.values())
    assert_allclose(mechanism.with_home(q=expected[-1]).home.matrix, poses.matrix[-1], atol=1e-8)
    assert mechanism.mobility["undriven"] == 0


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n400,100,300\n",
        "x,z\n400,300\n",
        "x,y,z,dx,dy,dz,vx,vy,vz,wx,wy,wz\n400,100,300,0,1,-2,10,0,0,5,0,0\n",
    ],
)
def test_part_of_a_pose_in_a_table_is_the_programs_task(ur5, text, tmp_path):
    (tmp_path / "targets.csv").write_text(text)
    expected = solve("ik", ROBOTS / "ur5.toml", stdin=text)
    found = ur5.ik(**ur5.read_table(tmp_path / "targets.csv"))
    names = [name for name in expected[0] if name not in text.split("\n")[0].split(",")]
    values = np.c_[found.q, found.qd] if "vx" in text else found.q
    assert_allclose(np.degrees(values), numbers(expected, " ".join(names[:-3])), atol=1e-5)


def test_a_tables_wrench_reaches_dynamics(tmp_path):
    delta, text = strutwork.example("delta"), "x,y,z,fz\n100,0,-750,-20\n"
    (tmp_path / "load.csv").write_text(text)
    expected = numbers(solve("dynamics", ROBOTS / "delta.toml", stdin=text), "tau1 tau2 tau3")
    assert_allclose(delta.dynamics(**delta.read_table(tmp_path / "load.csv")).tau, expected)
