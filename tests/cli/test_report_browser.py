"""Reports in a real browser."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from pages import chromium
from playwright.sync_api import Browser, Page, expect
from program import ROBOTS, TABLES, run

HEXAPOD = ROBOTS / "tran-vu.toml"
Opener = Callable[..., Page]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as launched:
        yield launched


@pytest.fixture
def show(browser: Browser, tmp_path: Path) -> Iterator[Opener]:
    """Opens a report. The test fails if the page logs an error or asks for anything."""
    page = browser.new_page(viewport={"width": 900, "height": 600})
    path = tmp_path / "page.html"
    errors: list[str] = []
    requests: list[str] = []
    page.on("console", lambda entry: errors.append(entry.text) if entry.type == "error" else None)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*arguments: object, stdin: str = "", status: int = 0, script: str = "") -> Page:
        run("report", *arguments, "-o", path, stdin=stdin, status=status)
        page.add_init_script(script)
        page.goto(path.as_uri())
        page.wait_for_selector(".drawn, .absent")
        return page

    yield open_report
    page.close()
    assert errors == []
    assert requests == [path.as_uri()]


def picture(page: Page) -> str:
    """The 3D view's pixels alone, read in the frame that draws them, while they are still there."""
    return str(
        page.evaluate("""() => new Promise((done) => {
            document.querySelector(".tools [aria-pressed]").click();
            document.querySelector(".tools [aria-pressed]").click();
            requestAnimationFrame(() => done(document.querySelector(".robot canvas").toDataURL()));
        })""")
    )


def draw_everything(page: Page) -> None:
    for box in page.locator(".plot, .stage").all():
        box.evaluate("(box) => box.scrollIntoView()")
        expect(box.locator("canvas")).to_have_count(1)


def test_scrubbing_moves_the_model_and_every_cursor(show: Opener) -> None:
    page = show(HEXAPOD, TABLES / "tran-vu-log.csv")
    scrubber, cursors = page.get_by_label("Scrub"), page.locator(".now")
    start = picture(page)
    scrubber.fill("80")
    expect(page.locator(".caption")).to_have_text("row 81 · t = 1.6 s")
    moved = picture(page)
    scrubber.fill("0")
    assert picture(page) == start != moved

    page.locator(".u-over").first.click()
    assert int(scrubber.input_value()) == pytest.approx(
        int(scrubber.get_attribute("max") or 0) / 2, abs=3
    )
    shares = cursors.evaluate_all(
        "(all) => all.map((c) => c.offsetLeft / c.parentNode.clientWidth)"
    )
    assert len(shares) > 1 and shares == pytest.approx([0.5] * len(shares), abs=0.02)

    scrubber.fill("0")
    page.mouse.move(200, 250)
    page.mouse.wheel(0, -300)
    zoomed = picture(page)
    page.mouse.down()
    page.mouse.move(300, 260)
    page.mouse.up()
    assert len({start, zoomed, picture(page)}) == 3

    page.get_by_label("Play").click()
    expect(scrubber).not_to_have_value("0")
    page.get_by_label("Pause").click()
    draw_everything(page)
    assert page.locator("h2").all_inner_texts() == ["Workspace", "Sizing"]


def test_limits_and_failures_show(show: Opener) -> None:
    table = "t,q1,q2,q3,q4,q5,q6\n" + "".join(
        f"{t}{f',{q}' * 6}\n" for t, q in enumerate([1500, 1680, 1720, 100])
    )
    page = show(HEXAPOD, "-", "--no-workspace", stdin=table, status=1)
    for status, state in [("ok", "clear"), ("ok", "near"), ("out_of_range", "past")]:
        expect(page.locator(".readout .chip")).to_have_text(status)
        expect(page.locator(".gauge").first).to_have_attribute("data-state", state)
        page.get_by_label("Next").click()
    expect(page.locator(".readout .chip")).to_have_text("unreachable")
    expect(page.locator(".pin.badge:visible")).to_have_text([str(k + 1) for k in range(6)])
    page.get_by_text("1 out_of_range").click()
    expect(page.locator(".caption")).to_contain_text("row 3")


def test_stepping_through_all_poses(show: Opener) -> None:
    page = show(HEXAPOD, "-", "--all", "--no-workspace", stdin="1450,1500,1475,1550,1650,1485\n")
    expect(page.locator(".caption")).to_contain_text("connected to home")
    first = picture(page)
    page.locator(".poses button").nth(2).click()
    expect(page.locator(".caption")).to_contain_text("pose 3 of")
    assert picture(page) != first


def test_names_stay_text_on_a_dark_phone(show: Opener, tmp_path: Path) -> None:
    name = '</script><!--<img src=x onerror=alert(1)> & "é" @data@ ' + "w" * 80
    robot = tmp_path / "robot.toml"
    text = (ROBOTS / "do-3rrr.toml").read_text().replace('"do-3rrr"', json.dumps(name))
    robot.write_text(text.replace("[[leg]]", f"[[leg]]\nname = {json.dumps(name)}", 1))
    page = show(robot)
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_class("dark")
    draw_everything(page)
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator(".gauge .name").first).to_have_text(name)
    expect(page.locator("td", has_text=name).first).to_be_visible()
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_arm_names_its_links(show: Opener) -> None:
    page = show(ROBOTS / "three-link.toml", "--no-workspace")
    page.get_by_text("Links").click()
    expect(page.locator(".tag:visible")).to_have_text(["link1", "link2", "link3"])


def test_a_network_draws_its_charts(show: Opener, tmp_path: Path) -> None:
    run("train", HEXAPOD, "--centres", 40, "-o", tmp_path / "hexapod.net")
    page = show(HEXAPOD, "--no-workspace", "--net", tmp_path / "hexapod.net")
    draw_everything(page)
    expect(page.locator(".part h3").first).to_have_text("Training curve")


def test_plots_work_without_webgl(show: Opener) -> None:
    script = """const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, options) {
            return kind === "2d" ? get.call(this, kind, options) : null;
        };"""
    page = show(ROBOTS / "four-bar.toml", script=script)
    expect(page.locator(".absent")).to_be_visible()
    expect(page.locator(".plot canvas").first).to_be_visible()
