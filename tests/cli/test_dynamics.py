"""The commands dynamics and simulate, on each kind of robot."""

import sysconfig
from pathlib import Path

import numpy as np
import pinocchio
import pytest
from program import CASES, ROBOTS, Rows, joints, numbers, refusal, rows, run, solve, table_text

REAL_URDFS = Path(sysconfig.get_path("purelib")) / "cmeel.prefix/share/example-robot-data/robots"
POSES = {"do-3rrr": "x y rz", "delta": "x y z", "stewart": "x y z qw qx qy qz"}


def case(name: str) -> Rows:
    return rows((CASES / f"{name}.dynamics.csv").read_text())


def forces(table: Rows) -> np.ndarray:
    return numbers(table, " ".join(name for name in table[0] if name.startswith("tau")))


def force_error(found: Rows, expected: Rows) -> float:
    return float(np.abs(forces(found) - forces(expected)).max() / np.abs(forces(expected)).max())


def only(table: Rows, names: str) -> str:
    return table_text(names, numbers(table, names))


def robot_by(route: str, name: str, folder: Path) -> Path:
    if route == "platform":
        return CASES / f"{name}.toml"
    if route == "hand-written":
        return ROBOTS / f"{name}-mechanism.toml"
    run("convert", CASES / f"{name}.toml", "-o", folder / "converted.toml")
    return folder / "converted.toml"


ROUTES = [(route, name) for route in ("platform", "converted") for name in POSES]
ROUTES.append(("hand-written", "do-3rrr"))
each_route = pytest.mark.parametrize(("route", "name"), ROUTES)


@each_route
@pytest.mark.parametrize("order", ["--track", "--independent"])
def test_cases_match_lagranges_equations(route: str, name: str, order: str, tmp_path: Path) -> None:
    found = solve(
        "dynamics", robot_by(route, name, tmp_path), CASES / f"{name}.dynamics.csv", order
    )
    assert force_error(found, case(name)) < 1e-9


@each_route
def test_rates_come_from_unevenly_timed_poses(route: str, name: str, tmp_path: Path) -> None:
    kept = [row for i, row in enumerate(case(name)) if i % 7 not in (2, 5)]
    found = solve("dynamics", robot_by(route, name, tmp_path), stdin=only(kept, "t " + POSES[name]))
    assert force_error(found, kept) < 1e-3
    assert force_error(found[3:-3], kept[3:-3]) < 5e-5


@each_route
def test_joint_motion_gives_the_same_forces(route: str, name: str, tmp_path: Path) -> None:
    robot = robot_by(route, name, tmp_path)
    moving = run("ik", robot, CASES / f"{name}.dynamics.csv").stdout
    assert force_error(solve("dynamics", robot, stdin=moving), case(name)) < 1e-9


@each_route
def test_simulation_starts_with_the_acceleration_that_the_forces_were_for(
    route: str, name: str, tmp_path: Path
) -> None:
    start = case(name)[40:44]
    found = solve(
        "simulate", robot_by(route, name, tmp_path), stdin=only(start, " ".join(start[0]))
    )
    assert np.abs(numbers(found[:1], "ax ay") - numbers(start[:1], "ax ay")).max() < 1e-8
    assert np.abs(numbers(found, "x y") - numbers(start, "x y")).max() < 1e-4
    assert numbers(found, "residual").max() < 1e-10


def test_differentiation_carries_across_the_blocks_of_a_long_table() -> None:
    t = np.arange(20_000) * 1e-3
    x, ax = 0.1 * np.sin(5 * t), -2.5 * np.sin(5 * t)
    still = np.zeros_like(t)
    pose = np.c_[t, x, still, still - 0.7]
    rates = np.c_[pose, 0.5 * np.cos(5 * t), still, still, ax, still, still]
    found = solve("dynamics", CASES / "delta.toml", stdin=table_text("t x y z", pose))
    exact = solve(
        "dynamics", CASES / "delta.toml", stdin=table_text("t x y z vx vy vz ax ay az", rates)
    )
    assert force_error(found, exact) < 1e-8


@pytest.mark.parametrize("route", ["platform", "converted"])
def test_a_wrench_that_carries_the_weight_unloads_the_drives(route: str, tmp_path: Path) -> None:
    weightless = "".join(
        line
        for line in (CASES / "delta.toml").read_text().splitlines(keepends=True)
        if "_body" not in line
    )
    robot = tmp_path / "delta.toml"
    robot.write_text(weightless)
    if route == "converted":
        robot.write_text(run("convert", robot).stdout)
    table = table_text("x y z fz", [[0.1, 0, -0.7, 0], [0.1, 0, -0.7, 1.3 * 9.81]])
    loaded, carried = found = solve("dynamics", robot, "--mass-matrix", "--reactions", stdin=table)
    assert "qd1" not in loaded
    assert np.abs(forces([loaded])).max() > 1
    assert np.abs(forces([carried])).max() < 1e-12
    leg = "q{}_platform_fz" if route == "platform" else "leg{}_fz"
    lift = numbers(found, " ".join(leg.format(i) for i in (1, 2, 3))).sum(axis=1)
    assert np.abs(lift) == pytest.approx([1.3 * 9.81, 0], abs=1e-9)
    assert float(loaded["m_z_z"]) > 1.3


def test_bad_rows_get_a_status_and_spare_their_neighbours() -> None:
    table = case("delta")[:30]
    lines = only(table, "t x y z").splitlines()
    lines[11] = lines[11].rsplit(",", 1)[0] + ","
    found = solve("dynamics", CASES / "delta.toml", stdin="\n".join(lines), status=1)
    assert found.pop(10)["status"] == "bad_input"
    assert force_error(found, table[:10] + table[11:]) < 1e-3


@pytest.mark.parametrize(
    ("command", "table", "message"),
    [
        ("dynamics", "t,x,y,z\n0,0,0,-.7\n1,0,0,-.7\n", "at least three rows"),
        ("dynamics", "t,x,y,z\n0,0,0,-.7\n1,0,0,-.7\n1,0,0,-.7\n", ":4: t must rise"),
        ("dynamics", "x,y,z,vx,vy,vz\n0,0,-.7,1,0,0\n", "ax"),
        ("simulate", "t,tau1,tau2,tau3\n0,0,0,0\n0,0,0,0\n", ":3: t must rise"),
        ("simulate", "tau1,tau2,tau3\n0,0,0\n", "t"),
    ],
)
def test_unusable_motions_are_refused(command: str, table: str, message: str) -> None:
    assert message in refusal(command, CASES / "delta.toml", stdin=table)


ARMS = [
    ("ur_description/urdf/ur5_robot.urdf", "tool0"),
    ("panda_description/urdf/panda.urdf", "panda_hand"),
    ("baxter_description/urdf/baxter.urdf", "left_gripper"),
]


@pytest.mark.parametrize(("urdf", "tip"), ARMS)
def test_arms_match_pinocchio(urdf: str, tip: str) -> None:
    model = pinocchio.buildModelFromUrdf(str(REAL_URDFS / urdf))
    data, frame = model.createData(), model.getFrameId(tip)
    chain = [model.joints[j].idx_v for j in model.supports[model.frames[frame].parentJoint][1:]]
    count = len(chain)
    random = np.random.default_rng(1)
    samples = random.uniform(-2, 2, (20, 3 * count + 6))
    samples[0, 0] = 7  # Past a limit, where the forces are still written.
    names = [joints(count, prefix) for prefix in ("q", "qd", "qdd")]
    table = table_text(" ".join(names) + " fx fy fz mx my mz", samples)
    found = solve(
        "dynamics", REAL_URDFS / urdf, "--tip", tip, "--mass-matrix", stdin=table, status=1
    )

    for sample, row in zip(samples, found, strict=True):
        q, qd, qdd = state = np.zeros((3, model.nv))
        state[:, chain] = sample[:-6].reshape(3, count)
        jacobian = pinocchio.computeFrameJacobian(
            model, data, q, frame, pinocchio.LOCAL_WORLD_ALIGNED
        )
        tau = pinocchio.rnea(model, data, q, qd, qdd) - jacobian.T @ sample[-6:]
        tau += model.damping * qd + model.friction * np.sign(qd)
        assert forces([row])[0] == pytest.approx(tau[chain], abs=1e-10, rel=0)
        mass = [float(value) for name, value in row.items() if name.startswith("m_")]
        expected = pinocchio.crba(model, data, q)[np.ix_(chain, chain)]
        assert mass == pytest.approx(expected.ravel(), abs=1e-10, rel=0)


def test_an_arm_follows_its_own_forces_from_joints_or_poses() -> None:
    robot = [REAL_URDFS / ARMS[0][0], "--tip", "tool0"]
    t = np.linspace(0, 0.2, 201)
    q = np.array([0.3, -1, 1.2, 0.5, 1, 0.2]) + 0.3 * np.sin(np.outer(t, [1, 2, 3, 4, 5, 6]))
    needed = run("dynamics", *robot, stdin=table_text("t " + joints(6), np.c_[t, q])).stdout
    moved = solve("simulate", *robot, stdin=needed)
    assert (
        np.abs(numbers(moved, joints(6, "qd")) - numbers(rows(needed), joints(6, "qd"))).max()
        < 1e-4
    )

    from_poses = run(
        "dynamics",
        *robot,
        stdin=only(moved, "t x y z rx ry rz vx vy vz wx wy wz ax ay az alx aly alz"),
    ).stdout
    back = solve("fk", *robot, stdin=from_poses)
    assert np.abs(numbers(back, "x y z ax aly") - numbers(moved, "x y z ax aly")).max() < 1e-6
    assert force_error(solve("dynamics", *robot, stdin=from_poses), rows(from_poses)) < 1e-12
