"""Long calls let other threads run, report progress and stop on Ctrl-C."""

import signal
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import strutwork


@pytest.fixture
def slow_call(ur5):
    """It would take many seconds: each target is out of reach, but not plainly so."""
    targets = strutwork.Pose(np.tile([0, 0, 0.5], (1_000_000, 1)))
    return lambda **options: ur5.ik(targets, threads=1, **options)


class StopError(Exception):
    pass


def test_ctrl_c_stops_a_call_while_another_thread_runs(slow_call):
    fractions = []
    started = threading.Event()

    def interrupt():
        started.wait()
        time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    def note(fraction):
        fractions.append(fraction)
        started.set()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        slow_call(progress=note)
    signal.signal(signal.SIGINT, previous)
    assert 0 < fractions[-1] < 1


def test_the_gil_is_released(slow_call):
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(0.001):
            ticks.append(time.monotonic())

    def finish(_):
        stop.set()
        raise StopError

    threading.Thread(target=tick, daemon=True).start()
    start = time.monotonic()
    with pytest.raises(StopError):
        slow_call(progress=finish)
    assert sum(moment > start for moment in ticks) > 2


def test_progress_ends_at_one_and_results_do_not_depend_on_threads(hexapod, rng):
    q, fractions = rng.uniform(1.3, 1.7, (10_000, 6)), []
    together = hexapod.fk(q, threads=3, progress=fractions.append)
    assert fractions[-1] == 1
    assert_array_equal(together.matrix, hexapod.fk(q, threads=1).matrix)


def test_a_tracker_in_use_refuses_a_second_call(hexapod, legs):
    tracker = hexapod.tracker()
    with pytest.raises(strutwork.Error, match="in use"):
        tracker.update(legs, progress=lambda _: tracker.reset(hexapod.home))
    assert tracker.update(legs[0]).ok
