"""The size command, against the reference tables and closed forms."""

import json
from typing import Any

import numpy as np
import pytest
from program import CASES, ROBOTS, joints, numbers, refusal, rows, run

HEXAPOD = ROBOTS / "tran-vu.toml"


def size(*arguments: object, stdin: str = "", status: int = 0) -> dict[str, Any]:
    return json.loads(run("size", *arguments, "--json", stdin=stdin, status=status).stdout)


@pytest.mark.parametrize("name", ["stewart", "delta", "do-3rrr"])
def test_figures_match_the_reference_forces(name: str) -> None:
    path = CASES / f"{name}.dynamics.csv"
    actuators = size(CASES / f"{name}.toml", path)["actuators"]
    table = rows(path.read_text())
    t = numbers(table, "t")[:, 0]
    tau = numbers(table, joints(len(actuators), "tau"))
    q = np.unwrap(numbers(table, joints(len(actuators))), axis=0)
    for i, needs in enumerate(actuators):
        worst = np.abs(tau[:, i]).argmax()
        assert needs["peak_force"]["value"] == pytest.approx(tau[worst, i], rel=1e-9)
        assert needs["stroke"] == pytest.approx(np.ptp(q[:, i]), rel=1e-9)
        rms = np.sqrt(np.trapezoid(tau[:, i] ** 2, t) / np.ptp(t))
        assert needs["rms_force"] == pytest.approx(rms, rel=1e-9)
        power = np.abs(tau[:, i] * np.gradient(q[:, i], t, edge_order=2)).max()
        assert needs["peak_power"]["value"] == pytest.approx(power, rel=0.02)


def test_a_heave_matches_its_closed_form() -> None:
    needs = size(HEXAPOD, "--sine", "z=50@1")["actuators"][0]
    offset = np.hypot(965.9258262891 - 388.9087296526, 388.9087296526 - 258.8190451025)
    assert needs["highest"] == pytest.approx({"value": np.hypot(1428.5, offset), "t": 0.25})
    assert needs["lowest"] == pytest.approx({"value": np.hypot(1328.5, offset), "t": 0.75})
    speed = 100 * np.pi * 1378.5 / np.hypot(1378.5, offset)
    assert needs["peak_speed"]["value"] == pytest.approx(speed, rel=1e-3)


def test_an_exceeded_limit_gives_status_1() -> None:
    margins = size(HEXAPOD, "--sine", "z=50@2.2", status=1)["actuators"][0]["margins"]
    assert [margin["limit"] for margin in margins if margin["exceeded"]] == ["speed"]
    assert "EXCEEDED" in run("size", HEXAPOD, "--sine", "z=50@2.2", status=1).stdout


def test_axes_in_turn_need_the_most_that_any_needs_alone() -> None:
    def speed(*arguments: str) -> float:
        return size(HEXAPOD, *arguments)["actuators"][0]["peak_speed"]["value"]

    x, ry = ("--sine", "x=80@1"), ("--sine", "ry=5@0.7")
    assert speed(*x, *ry, "--in-turn") == pytest.approx(max(speed(*x), speed(*ry)))
    assert speed(*x, *ry) > 1.2 * max(speed(*x), speed(*ry))


def test_a_sample_with_no_solution_is_reported() -> None:
    result = size(ROBOTS / "delta.toml", "--sine", "z=900@0.1", status=1)
    assert result["first_unsolved"]["status"] == "unreachable"


@pytest.mark.parametrize(
    ("arguments", "table", "cause"),
    [
        ([], "x,y,z,rx,ry,rz\n0,0,1400,0,0,0\n", "column t"),
        (
            [],
            "t,x,y,z,rx,ry,rz\n" + "0,0,0,,0,0,0\n" * 3,
            ':2: there is no value under "z"; 3 of 3',
        ),
        (
            [],
            "t,x,y,z,rx,ry,rz\n" + "".join(f"{t},0,0,1400,0,0,0\n" for t in [0, 1, "soon", 3, 4]),
            ':4: "soon" under "t" is not a number',
        ),
        (["--sine", "z=5"], "", "frequency"),
        (["--sine", "q=5@1"], "", "x, y, z"),
        (["motion.csv", "--sine", "z=5@1"], "", "not both"),
    ],
)
def test_unusable_motions_are_refused(arguments: list[str], table: str, cause: str) -> None:
    assert cause in refusal("size", HEXAPOD, *arguments, stdin=table)


def test_a_singularity_between_two_samples_fails_the_motion() -> None:
    # A symmetric hexapod is singular at a yaw of 90°, which 100°·sin(2πt) passes at 0.178 s.
    path = CASES / "stewart.toml"
    yaw = np.radians(100)
    run("size", path, "--sine", f"rz={0.8 * yaw}@1")
    text = run("size", path, "--sine", f"rz={yaw}@1", status=1).stdout
    assert "4 of 241 samples" in text and "singular, at t = 0.179" in text
