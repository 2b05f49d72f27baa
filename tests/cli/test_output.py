"""-o never leaves half a file, and never costs the old one."""

import resource
import signal
import subprocess
import time

import pytest
from program import CASES, PROGRAM, TABLES, refusal, run

ROBOT = CASES / "tran-vu.toml"
LOG = TABLES / "tran-vu-log.csv"


@pytest.fixture
def old(tmp_path):
    """A file that must come through the test unchanged, with nothing left beside it."""
    path = tmp_path / "poses.csv"
    path.write_text(LOG.read_text())
    yield path
    assert path.read_text() == LOG.read_text()
    assert list(tmp_path.iterdir()) == [path]


def test_a_refusal_part_way_keeps_the_old_file(old):
    refusal("fk", ROBOT, "-o", old, stdin=LOG.read_text() + "1" * (3 << 20))


WRITERS = {
    "calibrate": [TABLES / "tran-vu-measured.csv"],
    "convert": [],
    "dynamics": [LOG],
    "fk": [LOG],
    "report": ["--no-workspace"],
    "size": [LOG],
    "train": ["--centres", "20"],
    "workspace": ["--effort", "0.1"],
}


@pytest.mark.parametrize("command", WRITERS)
def test_a_failed_write_keeps_the_old_file(old, command):
    done = subprocess.run(
        [PROGRAM, command, ROBOT, *WRITERS[command], "-o", old],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (256, 256)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2 and "poses.csv: cannot write it" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_the_old_file(old, number):
    with subprocess.Popen(
        [PROGRAM, "fk", ROBOT, "-o", old],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # noqa: PLW1509
    ) as program:
        program.stdin.write(LOG.read_bytes())
        program.stdin.flush()
        while program.poll() is None and not any(f.stat().st_size for f in old.parent.glob(".*")):
            time.sleep(0.005)
        program.send_signal(number)
        assert program.wait() == -number


def test_an_input_is_never_the_output(old):
    assert "both an input and the output" in refusal("fk", ROBOT, old, "-o", old)


def test_the_robot_is_never_the_output(tmp_path):
    robot = tmp_path / "robot.toml"
    robot.write_text(ROBOT.read_text())
    assert "both an input and the output" in refusal("fk", robot, LOG, "-o", robot)


def test_a_full_device_and_a_missing_folder_are_reported(tmp_path):
    assert "No space" in refusal("fk", ROBOT, LOG, "-o", "/dev/full")
    assert "No such file" in refusal("fk", ROBOT, LOG, "-o", tmp_path / "absent/poses.csv")


def test_a_link_and_its_file_s_mode_are_kept(tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch(0o600)
    link.symlink_to("target.csv")
    run("fk", ROBOT, LOG, "-o", link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_text() == run("fk", ROBOT, LOG).stdout


def test_standard_output_by_name_is_appended_to(tmp_path):
    path = tmp_path / "all.csv"
    path.write_text("before\n")
    with path.open("a") as file:
        subprocess.run([PROGRAM, "fk", ROBOT, LOG, "-o", "/dev/stdout"], stdout=file, check=True)
    assert path.read_text() == "before\n" + run("fk", ROBOT, LOG).stdout


def test_a_closed_pipe_ends_the_program_quietly():
    pipe = subprocess.PIPE
    with subprocess.Popen([PROGRAM, "fk", ROBOT], stdin=pipe, stdout=pipe, stderr=pipe) as program:
        program.stdout.close()
        assert program.communicate(LOG.read_bytes())[1] == b""
        assert program.returncode == -signal.SIGPIPE
