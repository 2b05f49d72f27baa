import html
import pickle

import pytest
from program import ROBOTS, TABLES, run

import strutwork

LOG = TABLES / "tran-vu-log.csv"


def test_the_page_is_the_programs(hexapod, tmp_path):
    run("report", ROBOTS / "tran-vu.toml", LOG, "--no-workspace", "-o", tmp_path / "program.html")
    hexapod.report(LOG, workspace=False).save(tmp_path / "python.html")
    assert (tmp_path / "python.html").read_bytes() == (tmp_path / "program.html").read_bytes()


def test_a_notebook_gets_the_page_in_a_frame(ur5):
    report = pickle.loads(pickle.dumps(ur5.report(workspace=False)))
    assert report._repr_html_().startswith("<iframe")
    assert report.html in html.unescape(report._repr_html_())


def test_arrays_are_drawn_and_their_failures_counted(hexapod, legs):
    legs[3] = 0.1
    assert "unreachable" in hexapod.report(q=legs, workspace=False).failures
    with pytest.raises(strutwork.Error, match="not 'legs'"):
        hexapod.report(legs=legs)
