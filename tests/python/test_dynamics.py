"""Dynamics against the reference tables and conservation of energy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from program import CASES, ROBOTS

import strutwork


@pytest.fixture(scope="module", params=["stewart", "delta", "do-3rrr"])
def case(request):
    robot = strutwork.load(CASES / f"{request.param}.toml")
    return robot, robot.read_table(CASES / f"{request.param}.dynamics.csv")


def test_reference_forces(case):
    robot, table = case
    motion = table["pose"], table["velocity"], table["acceleration"]
    atol = 1e-8 * np.abs(table["tau"]).max()
    forces = robot.dynamics(*motion)
    assert_allclose(forces.tau, table["tau"], atol=atol)
    assert_allclose(robot.dynamics(*(rows[7] for rows in motion)).tau, table["tau"][7], atol=atol)
    assert_allclose(robot.to_mechanism().dynamics(*motion, track=True).tau, table["tau"], atol=atol)
    from_joints = robot.dynamics(q=forces.q, qd=forces.qd, qdd=forces.qdd, t=table["t"])
    assert_allclose(from_joints.tau, table["tau"], atol=100 * atol)
    assert_allclose(robot.dynamics(table["pose"], t=table["t"]).tau, table["tau"], atol=1e4 * atol)
    forward = robot.forward_dynamics(table["pose"], table["velocity"], table["tau"])
    assert_allclose(forward.acceleration, table["acceleration"], atol=1e-6)


def test_a_wrench_and_the_mass_matrix_act_through_the_jacobian(hexapod, rng):
    home, push = hexapod.home, rng.normal(size=6)
    rest = hexapod.dynamics(home).tau
    to_wrench = hexapod.jacobian(home).T
    assert_allclose(to_wrench @ (hexapod.dynamics(home, wrench=push).tau - rest), -push, atol=1e-9)
    moving = hexapod.dynamics(home, acceleration=push).tau
    assert_allclose(to_wrench @ (moving - rest), hexapod.mass_matrix(home) @ push, atol=1e-9)

    arm = strutwork.load(ROBOTS / "scara.urdf", tip="tool")
    q, push = rng.uniform(0, 0.1, (3, 4)), push[:4]
    extra = arm.dynamics(q=q, qdd=push).tau - arm.dynamics(q=q).tau
    assert np.abs(extra).max() > 0.01
    assert_allclose(extra, arm.mass_matrix(q=q) @ push, atol=1e-9)


def test_the_base_carries_the_weight(hexapod):
    extras = hexapod.dynamics(hexapod.home, reactions=True).extras
    lift = sum(extras[f"q{leg}_base_fz"] for leg in range(1, 7))
    assert lift == pytest.approx((250 + 6 * 19) * 9.81)


def test_a_pendulum_keeps_its_energy():
    pendulum = strutwork.build(
        kind="arm",
        dh="standard",
        gravity=[0, -10, 0],
        joint=[{"type": "revolute", "a": 0.5, "body": {"mass": 2}}],
    )
    swing = pendulum.simulate(np.linspace(0, 1, 101), [0], q=[0.2])
    assert np.ptp(swing.q) > 2
    energy = 20 * swing.position[:, 1] + np.sum(swing.velocity[:, :3] ** 2, axis=1)
    assert_allclose(energy, 10 * np.sin(0.2), atol=1e-6)

    simulator = pendulum.simulator(q=[0.2])
    assert_allclose(simulator.advance(0.5, [0]).q, swing.q[50], atol=1e-6)
    assert simulator.energy == pytest.approx(energy[0], abs=1e-6)


def test_a_motion_is_given_one_way(hexapod):
    for keywords in {}, {"pose": hexapod.home, "qd": np.ones(6)}, {"velocity": np.ones(6)}:
        with pytest.raises(strutwork.Error, match="either as pose"):
            hexapod.dynamics(**keywords)
    with pytest.raises(strutwork.Error, match="rise"):
        hexapod.dynamics(hexapod.home, t=[0, 1, 1])
