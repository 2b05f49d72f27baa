"""Workspace, sizing and calibration, against the program and known geometry."""

import importlib
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from program import ROBOTS, ROOT, run

import strutwork

HEXAPOD = ROBOTS / "tran-vu.toml"


def test_workspace_is_the_programs_but_in_si(hexapod):
    arguments = "workspace", HEXAPOD, "--effort", 0.1, "--require", "x=10,z=1370:1400,rz=1"
    box = {"x": 0.01, "z": (1.37, 1.4), "rz": np.radians(1)}
    summary = hexapod.workspace(effort=0.1, require=box)
    assert str(summary) == run(*arguments).stdout.rstrip()
    in_mm = json.loads(run(*arguments, "--json").stdout)
    assert summary["volume"]["value"] == pytest.approx(1e-9 * in_mm["volume"]["value"])
    assert summary["required"]["fits"]
    assert pickle.loads(pickle.dumps(summary)) == summary
    with pytest.raises(strutwork.Error, match="height"):
        hexapod.workspace(require={"height": 1})


def test_travel_ends_at_the_stroke(hexapod):
    travel = hexapod.travel([0, 0, 1, 0, 0, 0])
    assert "upper stroke" in travel.obstacle
    assert hexapod.ik(travel.pose).q.max() == pytest.approx(1.7)
    assert travel.distance == pytest.approx(travel.pose.position[2] - 1.3785)


def test_the_boundary_encloses_the_volume(hexapod):
    mesh = hexapod.boundary()
    enclosed = np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6
    assert enclosed == pytest.approx(hexapod.workspace(effort=0.1)["volume"]["value"], rel=0.05)


def test_an_arms_reach():
    links = [{"type": "revolute", "a": length} for length in (0.3, 0.2)]
    arm = strutwork.build(kind="arm", dh="standard", joint=links)
    assert arm.workspace(effort=0.1)["reach"]["value"] == pytest.approx(0.5)
    assert np.linalg.norm(arm.boundary().vertices, axis=1).max() == pytest.approx(0.5, rel=0.02)


def test_sizing_is_the_programs(hexapod):
    motion = hexapod.oscillate([("z", 0.02, 1.5), ("rx", np.radians(1), 3, np.pi / 2)])
    sizing = hexapod.size_drives(**motion)
    expected = run("size", HEXAPOD, "--sine", "z=20@1.5", "--sine", "rx=1@3@90").stdout
    assert str(sizing) == expected.rstrip()
    peak = np.abs(hexapod.dynamics(**motion).tau[:, 0]).max()
    assert abs(sizing["actuators"][0]["peak_force"]["value"]) == pytest.approx(peak)


def test_calibration_finds_a_moved_joint(hexapod):
    keys = hexapod.to_dict()
    keys["leg"][1]["base"][0] += 0.002
    true = strutwork.build(**keys)
    q = hexapod.suggest_poses(40)["q"]
    fitted = hexapod.calibrate(q, true.fk(q))
    assert_allclose(fitted.robot.to_dict()["leg"][1]["base"], keys["leg"][1]["base"], atol=1e-7)
    assert "held-out" in str(fitted.report)


def test_an_arm_calibrates_from_positions(ur5, rng):
    keys = ur5.to_dict()
    keys["joint"][1]["a"] -= 0.001
    true = strutwork.build(**keys)
    q = rng.uniform(-3, 3, (80, 6))
    fitted = ur5.calibrate(q[:60], position=true.fk(q[:60]).position).robot
    assert_allclose(fitted.fk(q[60:]).position, true.fk(q[60:]).position, atol=1e-7)


def test_a_dask_sweep_equals_one_process(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/python")
    example = importlib.import_module("05_dask_sweep")
    robots = [example.design(scale) for scale in example.SCALES]
    alone = [example.judge(robot) for robot in robots]
    assert example.sweep(robots) == alone
    assert len({figures["volume"] for figures in alone}) == len(robots)
