"""Times the Python package beside the C++ library and beside other Python tools."""

import ctypes
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import fsolve

ROOT = Path(__file__).resolve().parents[1]
sys.path[:1] = [str(ROOT / "build/python")]
sys.path.append(str(ROOT / "build/peers/python"))

import roboticstoolbox  # noqa: E402
from eaik.IK_DH import DhRobot  # noqa: E402

import strutwork  # noqa: E402

HEXAPOD = ROOT / "tests/cases/linuxcnc.toml"
STEWART = ROOT / "examples/robots/tran-vu.toml"
UR5 = ROOT / "examples/robots/ur5.toml"
INCH = 0.0254
# genhexkins finds its stand-ins for LinuxCNC among the global symbols.
CPP = ctypes.CDLL(str(ROOT / "build/bench/libpython_baseline.so"), ctypes.RTLD_GLOBAL)
RNG = np.random.default_rng(1)

Work = Callable[[], object]


def best_times(*works: Work, seconds: float = 0.5) -> list[float]:
    """They take turns, so that a busy moment harms each alike."""
    best, rounds, end = [np.inf] * len(works), 0, time.perf_counter() + seconds
    while rounds < 5 or time.perf_counter() < end:
        for i, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[i] = min(best[i], time.perf_counter() - start)
        rounds += 1
    return best


def score(work: str, peer: str, times: list[float], count: int, target: float, checks: str) -> None:
    ours, theirs = (1e9 * seconds / count for seconds in times)
    verdict = f"{target:.3g}×, {'met' if theirs / ours >= target else 'MISSED'}" if target else ""
    cells = work, f"{ours:,.1f} ns", peer, f"{theirs:,.1f} ns", f"{theirs / ours:.2f}×", verdict
    print("|", " | ".join([*cells, checks]), "|", flush=True)


def prepare_cpp(path: Path, q: np.ndarray) -> None:
    CPP.prepare(bytes(path), q.ctypes.data_as(ctypes.c_void_p), len(q))


def random_legs(robot: strutwork.Platform, count: int, shift: float, degrees: float) -> np.ndarray:
    position = robot.home.position + RNG.uniform(-shift, shift, (count, 3))
    angles = np.radians(RNG.uniform(-degrees, degrees, (count, 3)))
    return robot.ik(strutwork.Pose.from_euler(position, angles)).q


def beside_cpp(label: str, path: Path, q: np.ndarray, works: list[str]) -> None:
    robot = strutwork.load(path)
    poses = robot.fk(q).pose
    matrices = poses.matrix
    calls = {
        "fk": lambda: robot.fk(q, threads=1),
        "ik": lambda: robot.ik(poses, threads=1),
        "ik_from_matrices": lambda: robot.ik(matrices, threads=1),
        "dynamics": lambda: robot.dynamics(poses, threads=1),
    }
    prepare_cpp(path, q)
    for work in works:
        times = best_times(calls[work], lambda work=work: CPP.run(work.encode()))
        checks = f"{calls[work]().solved.sum():,} solved; C++ {CPP.count_solved():,}"
        name = f"{label} {work.replace('_', ' ')}, batch of {len(q):,}"
        score(name, "C++", times, len(q), 1 / 1.15, checks)


def with_fresh_memory(robot: strutwork.Platform, q: np.ndarray) -> None:
    """Dropped results lend their memory to the next call. These are kept, so each is new."""
    kept = [robot.fk(q) for _ in range(4)]  # These use up what was lent.
    prepare_cpp(HEXAPOD, q)
    times = best_times(lambda: kept.append(robot.fk(q, threads=1)), lambda: CPP.run(b"fk"))
    name = f"platform fk, batch of {len(q):,}, into fresh memory"
    score(name, "C++, into used memory", times, len(q), 0, f"{kept[-1].solved.sum():,} solved")


def beside_genhexkins(robot: strutwork.Platform, q: np.ndarray) -> None:
    prepare_cpp(HEXAPOD, q)
    times = best_times(lambda: robot.fk(q, threads=1), lambda: CPP.run(b"genhexkins"))
    checks = f"{robot.fk(q).solved.sum():,} of {len(q):,} solved; peer {CPP.count_solved():,}"
    score("platform fk, batch", "genhexkins, from C++", times, len(q), 150, checks)


def beside_fsolve(robot: strutwork.Platform, q: np.ndarray) -> None:
    legs = robot.to_dict()["leg"]
    base, top = (np.array([leg[key] for leg in legs]) for key in ("base", "platform"))
    home = np.r_[robot.home.position, 0, 0, 0]

    def misfit(x: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        (sa, sb, sc), (ca, cb, cc) = np.sin(x[3:]).tolist(), np.cos(x[3:]).tolist()
        turn = [
            [cc * cb, sc * cb, -sb],
            [cc * sb * sa - sc * ca, sc * sb * sa + cc * ca, cb * sa],
            [cc * sb * ca + sc * sa, sc * sb * ca - cc * sa, cb * ca],
        ]
        spans = top.dot(turn) + x[:3] - base
        return np.sqrt((spans * spans).sum(axis=1)) - lengths

    rows = list(q)

    def ours() -> list[strutwork.Result]:
        return [robot.fk(row) for row in rows]

    def theirs() -> list[np.ndarray]:
        return [fsolve(misfit, home, (row,)) for row in rows]

    gap = np.abs([one.position for one in ours()] - np.array(theirs())[:, :3]).max()
    checks = f"they agree to {gap:.0e} m"
    score("platform fk, one call", "SciPy `fsolve`", best_times(ours, theirs), len(q), 50, checks)
    times = best_times(lambda: [robot.fk(row).matrix for row in rows], theirs)
    score("the same, reading `matrix`", "SciPy `fsolve`", times, len(q), 0, "")


def reached(arm: strutwork.Arm, q: object, targets: np.ndarray) -> str:
    misses = np.abs(arm.fk(q).matrix - targets).max(axis=(1, 2))
    return f"{np.mean(misses < 1e-6):.1%} within 1e-6"


def beside_toolbox(arm: strutwork.Arm, dh: list[np.ndarray], targets: np.ndarray) -> None:
    links = [roboticstoolbox.RevoluteDH(alpha=al, a=a, d=d) for al, a, d in zip(*dh, strict=True)]
    chain, rows = roboticstoolbox.DHRobot(links).ets(), list(targets)

    def ours() -> list[strutwork.Result]:
        return [arm.ik(target) for target in rows]

    def theirs() -> list[np.ndarray]:
        # Its `tol` bounds half the squared error, so this asks for 1e-6. Ours asks for 1e-9.
        return [chain.ik_LM(target, tol=5e-13) for target in rows]

    checks = f"{reached(arm, [one.q for one in ours()], targets)}; "
    checks += f"peer {reached(arm, [one.q for one in theirs()], targets)}"
    peer = "Robotics Toolbox `ik_LM`"
    score("UR5 ik, one call", peer, best_times(ours, theirs), len(rows), 10, checks)


def beside_eaik(arm: strutwork.Arm, dh: list[np.ndarray], targets: np.ndarray) -> None:
    peer = DhRobot(*dh)
    times = best_times(lambda: arm.ik(targets, threads=1), lambda: peer.IK_batched(targets, 1))
    branches = [one.Q[~one.is_LS] for one in peer.IK_batched(targets, 1)]
    first = [q[0] if len(q) else np.zeros(6) for q in branches]
    checks = (
        f"one branch, {reached(arm, arm.ik(targets).q, targets)}; the peer gives every branch "
        f"({np.mean([len(q) for q in branches]):.1f} a target), {reached(arm, first, targets)}"
    )
    score("UR5 ik, batch", "EAIK `IK_batched`", times, len(targets), 2, checks)


def on_two_threads(label: str, call: Callable[..., strutwork.Result], samples: object) -> None:
    times = best_times(
        lambda: call(samples, threads=2), lambda: call(samples, threads=1), seconds=1
    )
    one, two = (call(samples, threads=threads) for threads in (1, 2))
    checks = "the same results" if np.array_equal(one.residual, two.residual) else "THEY DIFFER"
    score(f"{label}, two threads", "one thread", times, len(one), 1.8, checks)


def main() -> None:
    print(f"\n### Through Python, a sample ({strutwork.instruction_set()})\n")
    print("| work | strutwork | peer | its time | ratio | target | accuracy and failures |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    hexapod, stewart, arm = (strutwork.load(path) for path in (HEXAPOD, STEWART, UR5))
    legs = random_legs(hexapod, 1_000_000, 5 * INCH, 20)
    angles = RNG.uniform(-np.pi, np.pi, (100_000, 6))
    targets = arm.fk(angles).matrix
    joints = arm.to_dict()["joint"]
    dh = [np.array([joint.get(key, 0.0) for joint in joints]) for key in ("alpha", "a", "d")]

    for count in 10_000, 1_000_000:
        beside_cpp("platform", HEXAPOD, legs[:count], ["fk", "ik", "ik_from_matrices"])
    with_fresh_memory(hexapod, legs)
    beside_cpp("platform", STEWART, random_legs(stewart, 10_000, 0.05, 3), ["dynamics"])
    beside_cpp("UR5", UR5, angles[:10_000], ["fk", "ik"])
    beside_genhexkins(hexapod, legs[:10_000])
    beside_fsolve(hexapod, legs[:300])
    beside_toolbox(arm, dh, targets[:500])
    beside_eaik(arm, dh, targets[:5000])
    on_two_threads("platform fk", hexapod.fk, legs)
    on_two_threads("UR5 ik", arm.ik, targets)


if __name__ == "__main__":
    main()
