"""The workspace command, against brute force on a hexapod written out in NumPy."""

import itertools
import json
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from program import CASES, ROBOTS, refusal, run
from scipy.spatial.transform import Rotation

AXES = ("x", "y", "z", "rx", "ry", "rz")


class Hexapod:
    def __init__(self, path: Path) -> None:
        file = tomllib.loads(path.read_text())
        legs = file["leg"]
        self.euler = file["euler"]
        self.pivot = np.array(file["platform"].get("pivot", [0, 0, 0]), float)
        self.home = np.array([0, 0, file["platform"]["home"]["z"]], float)
        self.base = np.array([leg["base"] for leg in legs], float)
        self.joints = np.array([leg["platform"] for leg in legs], float)
        zero = self.lengths(self.home, np.zeros(3)) * ("zero" in legs[0])
        self.lower, self.upper = np.array([leg["range"] for leg in legs]).T + zero

    def lengths(self, position: np.ndarray, angles: np.ndarray) -> np.ndarray:
        ordered = angles[..., ["XYZ".index(axis) for axis in self.euler]]
        turn = Rotation.from_euler(self.euler, ordered, degrees=True).as_matrix()
        arms = (self.joints - self.pivot) @ np.swapaxes(turn, -1, -2)
        return np.linalg.norm(position[..., None, :] + self.pivot + arms - self.base, axis=-1)

    def holds(self, position: np.ndarray, angles: np.ndarray) -> np.ndarray:
        lengths = self.lengths(position, angles)
        return np.all((lengths >= self.lower) & (lengths <= self.upper), axis=-1)


def workspace(*arguments: object, status: int = 0) -> dict[str, Any]:
    return json.loads(run("workspace", *arguments, "--json", status=status).stdout)


@pytest.mark.parametrize(("name", "reach"), [("tran-vu", 700), ("rubin-camera", 45000)])
def test_travel_and_volumes_match_brute_force(name: str, reach: float) -> None:
    robot = Hexapod(CASES / f"{name}.toml")
    result = workspace(CASES / f"{name}.toml", "--effort", 0.1)

    for (k, axis), (way, sign) in itertools.product(
        enumerate(AXES), [("negative", -1), ("positive", 1)]
    ):
        travel = result["travel"][axis][way]
        moves = np.zeros((1001, 6))
        moves[:, k] = (
            sign * travel["distance"] * np.append(np.linspace(0, 1 - 1e-7, 1000), 1 + 1e-7)
        )
        inside = robot.holds(robot.home + moves[:, :3], moves[:, 3:])
        assert inside[:-1].all()
        leg = travel["leg"] - 1
        length = robot.lengths(robot.home + moves[-1, :3], moves[-1, 3:])[leg]
        past = {
            "lower_stroke": length < robot.lower[leg],
            "upper_stroke": length > robot.upper[leg],
        }
        assert past[travel["limit"]]

    count = 400_000
    points = robot.home + np.random.default_rng(1).uniform(-reach, reach, (count, 3))
    points = points[robot.holds(points, np.zeros(3))]
    assert np.abs(points - robot.home).max() < 0.99 * reach
    kept = points
    for angles in itertools.product(*(np.linspace(*r, 4) for r in result["orientations"].values())):
        kept = kept[robot.holds(kept, np.array(angles))]
    for key, hits in (("volume", len(points)), ("volume_over_orientations", len(kept))):
        share = (2 * reach) ** 3 / count
        allowed = result[key]["error"] + 3 * np.sqrt(hits) * share
        assert result[key]["value"] == pytest.approx(hits * share, abs=allowed)
        assert allowed < 0.2 * hits * share


def test_a_small_stroke_is_proved_free_of_singularities() -> None:
    result = workspace(CASES / "rubin-camera.toml", "--effort", 0.1)
    assert result["singularity"] == {"reachable": False, "proved": True}


def test_a_box_that_does_not_fit_gives_a_pose_and_status_1() -> None:
    path = CASES / "tran-vu.toml"
    fit = workspace(path, "--effort", 0.1, "--require", "x=50,z=1350:1450,rz=5")["required"]
    assert fit == {"fits": True, "proved": True}
    fit = workspace(path, "--effort", 0.1, "--require", "x=300,rx=15", status=1)["required"]
    pose = np.array([fit["pose"][axis] for axis in AXES])
    assert abs(pose[0]) <= 300 and abs(pose[3]) <= 15 + 1e-9
    assert not Hexapod(path).holds(pose[:3], pose[3:])


def test_the_text_names_what_stops_the_platform(tmp_path: Path) -> None:
    keys = 'type = "strut"\nbase_cone = 5\nstiffness = 1e7\nresolution = 0.001\n'
    path = tmp_path / "cones.toml"
    path.write_text((CASES / "tran-vu.toml").read_text().replace('type = "strut"\n', keys))
    text = run("workspace", path, "--effort", 0.1).stdout
    assert "at its base cone" in text and "N/m" in text and "REACHABLE" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", "z=5000"], "outside the workspace"),
        (["--require", "w=3"], "--require"),
        (["--require", "x=5:1"], "LOWER:UPPER"),
        (["--orientations", "rx=5:10"], "must include"),
        (["--effort", "0"], "effort"),
    ],
)
def test_unusable_options_are_refused(arguments: list[str], cause: str) -> None:
    assert cause in refusal("workspace", ROBOTS / "tran-vu.toml", *arguments)


def test_an_arm_reaches_as_far_as_its_links() -> None:
    result = workspace(CASES / "three-link.toml", "--effort", 0.1)
    assert result["reach"]["value"] == pytest.approx(1.0)
    assert result["radial_reach"]["value"] == pytest.approx(0.8)
    assert "for platforms" in refusal("workspace", CASES / "three-link.toml", "--from", "z=1")
