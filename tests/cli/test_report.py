"""The numbers in a report, against the reference tables and the other commands."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pages import Data, data_in, plotted, report, statuses
from program import CASES, ROBOTS, TABLES, joints, numbers, refusal, rows, run, solve, table_text

HEXAPOD = ROBOTS / "tran-vu.toml"
LOG = (TABLES / "tran-vu-log.csv").read_text()
POSE = "x y z rx ry rz"
QUICK = "--no-workspace"


def tour(name: str) -> Data:
    return report(ROBOTS / name, QUICK, *(["--tip", "tool"] if name.endswith(".urdf") else []))


def assert_drawn(shown: np.ndarray, exact: np.ndarray) -> None:
    """A page rounds to 1e-5 of each series' span."""
    assert shown.shape == exact.shape
    assert np.all(np.abs(shown - exact) <= 1e-5 * np.ptp(exact, axis=0) + 2e-9)


def located(data: Data, frame: Data, anchor: Data) -> np.ndarray:
    """Where the page draws an anchor, in the file's unit."""
    pose = np.array([0, 0, 0, 0, 0, 0, 1, *frame["bodies"]]).reshape(-1, 7)[anchor["body"]]
    turn = 2 * np.cross(pose[3:6], anchor["at"])
    point: np.ndarray = pose[:3] + anchor["at"] + pose[6] * turn + np.cross(pose[3:6], turn)
    return point * float(data["scene"]["scale"])


def tube_lengths(data: Data, finish: str) -> np.ndarray:
    """For each frame, of the tubes that join two bodies."""
    parts = [part for part in data["scene"]["parts"] if part["finish"] == finish]
    ends = [part["anchors"] for part in parts if part["shape"] == "tube"]
    ends = [(a, b) for a, b in ends if a["body"] != b["body"]]
    spans = [
        [located(data, frame, a) - located(data, frame, b) for a, b in ends]
        for frame in data["timeline"]["frames"][::20]
    ]
    return np.array(np.linalg.norm(spans, axis=2))


def table_of(data: Data, section: str) -> list[list[str]]:
    (found,) = (one for one in data["sections"] if one["title"] == section)
    return [row["cells"] for row in found["tables"][0]["rows"]]


@pytest.mark.parametrize("name", sorted(path.name for path in ROBOTS.iterdir()))
def test_every_example_tours_within_its_limits(name: str) -> None:
    data = tour(name)
    assert set(statuses(data)) == {"ok"}
    assert np.all(np.ptp(plotted(data, "Joint positions", "Joint angles"), axis=0) > 0)
    assert len(data["scene"]["labels"]) == plotted(data, "Joint positions", "Joint angles").shape[1]


def test_readings_give_the_poses_and_conditioning_of_fk() -> None:
    data = report(HEXAPOD, QUICK, table=LOG)
    poses = solve("fk", HEXAPOD, "--conditioning", stdin=LOG)
    assert_drawn(plotted(data, "Position", "Orientation"), numbers(poses, POSE))
    assert_drawn(plotted(data, "Conditioning"), numbers(poses, "conditioning"))
    assert data["timeline"]["x"] == numbers(poses, "t").ravel().tolist()
    plots = {plot["title"]: plot for plot in data["timeline"]["plots"]}
    units = [
        plots[title]["unit"] for title in ["Position", "Orientation", "Joint speeds", "Forces"]
    ]
    assert units == ["mm", "deg", "mm/s", "N"]
    first = plots["Joint positions"]["series"][0]
    assert (first["lower"], first["upper"]) == pytest.approx((1300, 1700))


def test_struts_are_drawn_as_long_as_their_readings_about_any_pivot() -> None:
    data = report(HEXAPOD, QUICK, "--pivot", "100,-50,300", table=LOG)
    readings = numbers(rows(LOG), joints(6))[::20]
    np.testing.assert_allclose(tube_lengths(data, "steel"), readings, atol=0.6)


def test_rods_stay_connected() -> None:
    data = tour("rotary-hexapod.toml")
    np.testing.assert_allclose(tube_lengths(data, "steel"), 120, atol=0.1)
    np.testing.assert_allclose(tube_lengths(data, "drive"), 25, atol=0.1)


@pytest.mark.parametrize("name", ["ur5.toml", "scara.urdf", "do-3rrr-mechanism.toml"])
def test_the_tool_is_drawn_at_its_pose(name: str) -> None:
    data = tour(name)
    task = data["scene"]["taskAxes"]
    tip = {"body": task["body"], "at": task["pose"][:3]}
    drawn = np.array([located(data, frame, tip) for frame in data["timeline"]["frames"]])
    poses = plotted(data, "Position")
    np.testing.assert_allclose(
        drawn[:, : poses.shape[1]], poses, atol=5e-4 * data["scene"]["scale"]
    )


@pytest.mark.parametrize("name", ["do-3rrr", "stewart", "delta"])
def test_forces_match_the_reference(name: str) -> None:
    reference = rows((CASES / f"{name}.dynamics.csv").read_text())
    columns = " ".join(column for column in reference[0] if not column[-1].isdigit())
    data = report(
        CASES / f"{name}.toml", QUICK, table=table_text(columns, numbers(reference, columns))
    )
    forces = plotted(data, "Forces", "Torques")
    assert_drawn(forces, numbers(reference, joints(forces.shape[1], "tau")))


def test_the_output_of_each_command_shows_the_same_motion() -> None:
    short = "".join(LOG.splitlines(keepends=True)[:40])
    poses = run("fk", HEXAPOD, stdin=short).stdout
    forces = run("dynamics", HEXAPOD, stdin=poses).stdout
    expected = numbers(rows(poses), POSE)
    for table in [poses, run("ik", HEXAPOD, stdin=poses).stdout, forces]:
        assert_drawn(
            plotted(report(HEXAPOD, QUICK, table=table), "Position", "Orientation"), expected
        )
    simulated = run("simulate", HEXAPOD, stdin=forces).stdout
    data = report(HEXAPOD, QUICK, table=simulated)
    assert_drawn(plotted(data, "Position", "Orientation"), numbers(rows(simulated), POSE))


def test_failed_rows_keep_their_status_through_fk() -> None:
    lengths = [1500, 100, 1750, np.nan, 1510]
    table = table_text("t " + joints(6), [[t, *[q] * 6] for t, q in enumerate(lengths)])
    expected = ["ok", "unreachable", "out_of_range", "bad_input", "ok"]
    for text in [table, run("fk", HEXAPOD, stdin=table, status=1).stdout]:
        done = run("report", HEXAPOD, "-", QUICK, "-o", "-", stdin=text, status=1)
        data = data_in(done.stdout)
        assert statuses(data) == expected
        assert "3 of 5 rows are not ok" in done.stderr
        assert np.isnan(plotted(data, "Position")[:, 0]).tolist() == [0, 1, 0, 1, 0]


def test_all_poses_are_sets() -> None:
    robot = CASES / "dietmaier.toml"
    reference = rows((CASES / "dietmaier.all-poses.csv").read_text())
    readings = table_text(joints(6), numbers(reference, joints(6))[0])
    listed = run("fk", robot, "--all", stdin=readings).stdout
    for data in [report(robot, QUICK, table=listed), report(robot, QUICK, "--all", table=readings)]:
        frames = data["timeline"]["frames"]
        assert [frame["caption"] for frame in frames] == [
            f"row 1 · pose {k + 1} of 40" for k in range(40)
        ]
        assert_drawn(np.sort(plotted(data, "Position"), 0), np.sort(numbers(reference, "x y z"), 0))


def test_a_long_log_keeps_its_peaks_and_failures() -> None:
    count = 60_000
    t = np.arange(count) / 1000
    q = 1500 + 50 * np.sin(t[:, None] * np.linspace(1, 2, 6))
    spikes = np.arange(1013, count, 2999)
    q[spikes, 2] += np.where(spikes % 2, 30, -30)
    q[31_415] = np.nan
    data = report(HEXAPOD, table=table_text("t " + joints(6), np.c_[t, q]), status=1)

    x, shown = np.array(data["timeline"]["x"]), plotted(data, "Joint positions")
    assert len(x) < count / 10 and np.all(np.diff(x) >= 0)
    for spike in spikes:
        assert np.nanmin(np.abs(shown[np.abs(x - t[spike]) < 0.05, 2] - q[spike, 2])) < 0.002
    stops = [frame["point"] for frame in data["timeline"]["frames"]]
    assert t[np.nanargmax(q[:, 2])] in x[stops]
    assert x[np.array(statuses(data)) != "ok"].tolist() == [31.415]


def test_workspace_travel_and_sizing_agree_with_their_commands() -> None:
    data = report(HEXAPOD, table=LOG)
    travel, sizing = run("workspace", HEXAPOD).stdout, run("size", HEXAPOD, stdin=LOG).stdout
    assert len(table_of(data, "Workspace")) == len(table_of(data, "Sizing")) == 6
    assert all(cell in travel for row in table_of(data, "Workspace") for cell in row)
    assert all(cell in sizing for row in table_of(data, "Sizing") for cell in row[:-1])

    surface = np.reshape(data["workspace"]["vertices"], (-1, 3)) * data["scene"]["scale"]
    cut = data["workspace"]["slices"][0]["levels"][4]
    outline = np.reshape(cut["outline"], (-1, 2))
    points = np.r_[surface, np.c_[outline, np.full(len(outline), cut["value"])]]
    table = table_text(POSE, np.c_[points, np.zeros_like(points)])
    lengths = numbers(solve("ik", HEXAPOD, stdin=table, status=1), joints(6))
    assert np.abs(np.abs(lengths - 1500).max(axis=1) - 200).max() < 25


def test_a_long_list_of_poses_is_thinned_to_whole_sets() -> None:
    header, *listed = run("fk", HEXAPOD, "--all", stdin="1500," * 5 + "1510").stdout.splitlines()
    assert header.split(",")[6] == "row"
    lines = [
        re.sub(r"^((?:[^,]*,){6})1", rf"\g<1>{k}", line) for k in range(1, 1001) for line in listed
    ]
    frames = report(HEXAPOD, QUICK, table="\n".join([header, *lines]))["timeline"]["frames"]
    sizes = Counter(frame["set"] for frame in frames)
    assert 50 < len(sizes) < 1000 and set(sizes.values()) == {len(listed)}


def test_a_network_shows_its_training_and_errors(tmp_path: Path) -> None:
    network = tmp_path / "hexapod.net"
    run("train", HEXAPOD, "--centres", 40, "-o", network)
    data = report(HEXAPOD, QUICK, "--net", network, table=LOG)
    one_pass = ["--method", "rbf", "--net", network, "--raw", "--tolerance", 100]
    raw, exact = (numbers(solve("fk", HEXAPOD, *how, stdin=LOG), "x y z") for how in [one_pass, []])
    errors = np.linalg.norm(raw - exact, axis=1, keepdims=True)
    assert_drawn(plotted(data, "Network's position error, raw"), errors)
    assert plotted(data, "Network's position error, refined").max() < 1e-3 < errors.max()
    curve, spread = data["sections"][0]["charts"]
    assert curve["title"] == "Training curve" and curve["x"]
    assert [series["name"] for series in spread["series"]] == ["raw", "refined"]
    assert "another" in refusal(
        "report", ROBOTS / "slider-hexapod.toml", "--net", network, "-o", "-"
    )


def test_an_under_actuated_mechanism_is_drawn_from_its_passive_joints(tmp_path: Path) -> None:
    robot = tmp_path / "loose.toml"
    text = (ROBOTS / "do-3rrr-mechanism.toml").read_text()
    robot.write_text(text.replace(', "crank3"]', "]"))
    table = table_text("t tau1 tau2", [[k / 100, 0, 0] for k in range(10)])
    simulated = run("simulate", robot, "--passive", stdin=table).stdout
    data = report(robot, table=simulated)
    assert_drawn(plotted(data, "Position"), numbers(rows(simulated), "x y"))
    assert statuses(report(robot)) == ["ok"]
    assert "--passive" in refusal("report", robot, "-", "-o", "-", stdin="q1,q2\n1,3\n")


def test_a_robot_without_masses_has_no_forces_or_sizing() -> None:
    data = report(CASES / "tran-vu.toml", QUICK, table=LOG)
    assert plotted(data, "Forces").size == 0 and data["sections"] == []
    assert plotted(data, "Joint speeds").size > 0


@pytest.mark.parametrize("t", [[0, 1, 1, 2], [0, 2, 1, 3]])
def test_time_that_does_not_rise_is_still_drawn(t: list[int]) -> None:
    table = table_text("t " + joints(6), [[time, *[1500 + time] * 6] for time in t])
    data = report(HEXAPOD, QUICK, table=table)
    assert data["timeline"]["timed"] == (t == sorted(t))
    assert data["notes"] == ["There are no speeds or forces, because t does not rise at row 3."]


def test_refusals_leave_the_files_alone(tmp_path: Path) -> None:
    page, table = tmp_path / "page.html", tmp_path / "log.csv"
    page.write_text("old")
    table.write_text(LOG)
    assert "q3" in refusal("report", HEXAPOD, "-", "-o", page, stdin="q1,q2\n1,2\n")
    assert "no rows" in refusal("report", HEXAPOD, "-", "-o", page, stdin=LOG.split("\n")[0])
    assert "no home" in refusal("report", CASES / "dietmaier.toml", "-o", page)
    assert "platforms" in refusal("report", ROBOTS / "ur5.toml", "--all", "-o", page)
    assert "joint values" in refusal("report", HEXAPOD, "--all", "-o", page)
    refusal("report", HEXAPOD, table, "-o", table)
    assert page.read_text() == "old" and table.read_text() == LOG
    assert len(list(tmp_path.iterdir())) == 2


def test_the_page_credits_its_libraries_and_hides_the_folder() -> None:
    html = run("report", HEXAPOD, TABLES / "tran-vu-log.csv", QUICK, "-o", "-").stdout
    assert html.count("Permission is hereby granted") == 2
    assert "tran-vu-log.csv" in html and str(TABLES) not in html


@pytest.mark.parametrize("name", ["ur5", "three-link", "do-3rrr-mechanism"])
def test_conditioning_is_that_of_the_singular_values(name: str) -> None:
    robot = ROBOTS / f"{name}.toml"
    q, columns, angle = {
        "ur5": ([10, -60, 80, -100, -70, 5], "vx vy vz wx wy wz", np.pi / 180),
        "three-link": ([10, 20, 50], "vx vy vz", np.pi / 180),
        "do-3rrr-mechanism": ([1.47, 2.91, -2.68], "vx vy wz", 1),
    }[name]
    n = len(q)
    motion = table_text(f"{joints(n)} {joints(n, 'qd')}", np.c_[[q] * n, np.eye(n)])
    size = float(run("check", robot).stdout.split("\nsize")[1].split()[0])
    scales = [1 / size / angle if column[0] == "v" else 1 for column in columns.split()]
    jacobian = numbers(solve("fk", robot, stdin=motion), columns) * scales
    shown = report(robot, "--no-workspace", table=table_text(joints(n), q))
    assert plotted(shown, "Conditioning")[0, 0] == pytest.approx(
        n / np.linalg.cond(jacobian, "fro"), rel=1e-3
    )
