"""train, and fk and ik with --net."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import (
    CASES,
    PROGRAM,
    ROBOTS,
    TABLES,
    joints,
    numbers,
    refusal,
    rows,
    run,
    solve,
    table_text,
)

HEXAPOD = CASES / "tran-vu.toml"
ARM = CASES / "three-link.toml"
POSE = "x y z rx ry rz"
EXACT = rows((CASES / "tran-vu.exact.csv").read_text())
LENGTHS = table_text(joints(6), numbers(EXACT, joints(6)))


@pytest.fixture(scope="module")
def rbf(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("networks") / "hexapod.net"
    report = run("train", HEXAPOD, "-o", path).stdout
    raw = next(line for line in report.splitlines() if line.startswith("raw position, mm"))
    assert float(raw.split()[3]) < 0.3
    return path


@pytest.fixture(scope="module")
def mlp(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("networks") / "arm.net"
    run("train", ARM, "-o", path, "--task", "position", "--steps", 100)
    return path


def test_the_papers_table_takes_at_most_four_passes(rbf: Path) -> None:
    table = solve("fk", HEXAPOD, "--method", "rbf", "--net", rbf, stdin=LENGTHS)
    assert np.abs(numbers(table, POSE) - numbers(EXACT, POSE)).max() < 1e-3
    assert numbers(table, "iterations").max() <= 4


def test_a_raw_pass_is_ok_only_within_the_tolerance(rbf: Path) -> None:
    raw = ("fk", HEXAPOD, "--method", "rbf", "--net", rbf, "--raw")
    assert {row["status"] for row in solve(*raw, stdin=LENGTHS, status=1)} == {"no_convergence"}
    table = solve(*raw, "--tolerance", 1, stdin=LENGTHS)
    assert 1e-4 < np.abs(numbers(table, POSE) - numbers(EXACT, POSE)).max() < 1


@pytest.mark.parametrize("method", ["rbf", "newton", "matrix"])
@pytest.mark.parametrize("mode", ["--track", "--independent"])
def test_a_log_gives_the_exact_poses_about_any_pivot(rbf: Path, method: str, mode: str) -> None:
    exact = ("fk", HEXAPOD, TABLES / "tran-vu-log.csv", mode, "--pivot", "10,0,200")
    learned = solve(*exact, "--method", method, "--net", rbf)
    assert np.abs(numbers(learned, POSE) - numbers(solve(*exact), POSE)).max() < 1e-3


def test_all_lists_both_elbows_and_says_why_a_row_has_none(mlp: Path) -> None:
    target = numbers(solve("fk", ARM, stdin="20,10,50\n"), "x y z")
    targets = table_text("x y z", [*target, [5, 0, 0]])
    *elbows, far = solve("ik", ARM, "--net", mlp, "--all", stdin=targets, status=1)
    found = sorted(numbers(elbows, joints(3)).round(5).tolist())
    assert found == [[20, 10, 50], [20, 60, -50]]
    assert [row["row"] for row in (*elbows, far)] == ["1", "1", "2"]
    assert far["status"] == "unreachable"


def test_a_motion_keeps_to_one_elbow(mlp: Path) -> None:
    path = [[t, 0.6 * np.cos(t), 0.6 * np.sin(t), 0.6] for t in np.linspace(-1.3, 1.3, 200)]
    table = solve("ik", ARM, "--net", mlp, stdin=table_text("t x y z", path))
    assert np.ptp(numbers(table, "q3")) < 1e-5


def test_measured_pairs_train_a_network_and_a_bad_row_is_named(tmp_path: Path) -> None:
    delta, pairs, net = ROBOTS / "delta.toml", tmp_path / "pairs.csv", tmp_path / "delta.net"
    angles = np.random.default_rng(1).uniform(0, 50, (500, 3))
    places = numbers(solve("fk", delta, stdin=table_text(joints(3), angles)), "x y z")
    pairs.write_text(table_text(joints(3) + " x y z", np.hstack([angles, places])))
    assert "trained on 400 samples" in run("train", delta, pairs, "-o", net).stdout
    raw = solve("fk", delta, pairs, "--method", "rbf", "--net", net, "--raw", "--tolerance", 5)
    assert np.abs(numbers(raw, "x y z") - places).mean() < 0.5
    pairs.write_text(pairs.read_text() + "1,2,,4,5,6\n")
    assert "502" in refusal("train", delta, pairs, "-o", net)


def test_a_box_trains_a_robot_with_no_home(tmp_path: Path) -> None:
    robot, net = tmp_path / "homeless.toml", tmp_path / "box.net"
    robot.write_text(HEXAPOD.read_text().replace("home = { z = 1378.5 }", ""))
    assert "no home" in refusal("train", robot, "-o", net)
    assert "could be reached" in refusal("train", robot, "-o", net, "--box", "z=5000:6000")
    run("train", robot, "-o", net, "--box", "x=50,z=1300:1450,rz=5", "--centres", 60)
    table = solve("fk", robot, "--method", "rbf", "--net", net, stdin="1500," * 5 + "1500\n")
    assert float(table[0]["z"]) == pytest.approx(1378.451284654, abs=1e-4)


def test_an_unusable_file_is_refused_with_the_cause(rbf: Path, mlp: Path, tmp_path: Path) -> None:
    good, bad = rbf.read_bytes(), tmp_path / "bad.net"
    for contents, cause in [
        (b"", "empty"),
        (good[:5], "cut short"),
        (good[:-1], "cut short"),
        (good + b"\0", "damaged"),
        (good[:999] + bytes([good[999] ^ 1]) + good[1000:], "damaged"),
        (good[:11] + b"\2" + good[12:], "format 2"),
        (HEXAPOD.read_bytes(), "not a network file"),
        (mlp.read_bytes(), "another robot"),
    ]:
        bad.write_bytes(contents)
        assert cause in refusal("fk", HEXAPOD, "--net", bad, stdin=LENGTHS)
    assert "another robot" in refusal("fk", CASES / "linuxcnc.toml", "--net", rbf, stdin=LENGTHS)
    assert "cannot read" in refusal("fk", HEXAPOD, "--net", tmp_path / "none", stdin=LENGTHS)


def test_options_that_would_be_ignored_are_refused(rbf: Path, tmp_path: Path) -> None:
    assert "--net" in refusal("fk", HEXAPOD, "--method", "rbf")
    assert "--method rbf" in refusal("fk", HEXAPOD, "--net", rbf, "--raw")
    assert "only for an arm" in refusal("ik", HEXAPOD, "--net", rbf)
    assert "for an arm" in refusal("train", HEXAPOD, "-o", tmp_path / "a", "--steps", 5)
    assert "--rule sample" in refusal("train", HEXAPOD, "-o", tmp_path / "a", "--eta", 0.1)


def test_interrupted_training_leaves_the_old_file(tmp_path: Path) -> None:
    net = tmp_path / "arm.net"
    net.write_text("old")
    command = [PROGRAM, "train", ARM, "-o", net, "--preset", "article", "--steps", "10000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as training:
        assert training.stderr is not None and "training" in training.stderr.readline()
        training.send_signal(signal.SIGTERM)
    assert [path.name for path in tmp_path.iterdir()] == ["arm.net"]
    assert net.read_text() == "old"
