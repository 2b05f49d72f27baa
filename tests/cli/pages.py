"""Makes reports, reads the data in them, and opens them in a browser."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from program import run

Data = dict[str, Any]

# WebGL in software, and none of the browser's own network traffic.
FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"]


def data_in(html: str) -> Data:
    found = re.search(r'<script type="application/json" id="data">(.*?)</script>', html, re.DOTALL)
    assert found
    data: Data = json.loads(found[1])
    return data


def report(robot: Path, *arguments: object, table: str = "", status: int = 0) -> Data:
    """The data in a report, of the text of a table if there is one."""
    source = ["-"] if table else []
    html = run("report", robot, *source, *arguments, "-o", "-", stdin=table, status=status).stdout
    assert len(html.encode()) < 3_000_000
    return data_in(html)


def plotted(data: Data, *titles: str) -> np.ndarray:
    """A column for each series of the plots with these titles. A gap is NaN."""
    plots = [plot for plot in data["timeline"]["plots"] if plot["title"] in titles]
    return np.array([series["values"] for plot in plots for series in plot["series"]], float).T


def statuses(data: Data) -> list[str]:
    timeline = data["timeline"]
    return [timeline["statuses"][index]["name"] for index in timeline["status"]]


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    assert path, "Chromium is not on PATH; scripts/setup.sh test installs it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)
