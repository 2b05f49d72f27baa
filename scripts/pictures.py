"""Redraws docs/images from the pages of docs/papers.md and the demo. Run `make test` first."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "tests/cli"), str(ROOT / "tests/docs")]
from blocks import blocks_of  # noqa: E402
from pages import chromium  # noqa: E402

DEMO = "strutwork report examples/robots/tran-vu.toml examples/tables/tran-vu-log.csv -o demo.html"

# Each figure is columns of cards, and each card is a page and a title. "" is the 3D view.
FIGURES = {
    "rbf": [[("rbf", "Iterations")], [("rbf", "Network's position error, raw")]],
    "circle": [[("circle", "Training curve")], [("circle", "Network's position error, raw")]],
    "3rrr": [[("3rrr", "")], [("3rrr", "Joint angles"), ("3rrr", "Torques")]],
    "newton": [[(page, "Iterations"), (page, "Residual")] for page in ["newton", "matrix"]],
}
FLAT_SKY = ".stage { background: white }"  # A gradient would come out in bands.
CARD_STYLE = """
    body { background: white } .motion { display: block }
    .note, .tools, .transport, .gauges { display: none }
    .card { width: 480px; flex: none; border-radius: 0; border: 0 } .plot.plot { height: 180px }
    .card.viewer { position: static; height: 470px }"""


def card_picture(browser: Browser, path: Path, title: str) -> Image.Image:
    page = browser.new_page(device_scale_factor=1.5)
    page.goto(path.as_uri())
    page.add_style_tag(content=FLAT_SKY + CARD_STYLE)
    card = page.locator(f'.card:has(h3:text-is("{title}"))' if title else ".viewer")
    card.scroll_into_view_if_needed()
    card.locator("canvas").wait_for()
    picture = Image.open(io.BytesIO(card.screenshot()))
    page.close()
    return picture


def side_by_side(columns: list[list[Image.Image]]) -> Image.Image:
    width = columns[0][0].width
    height = max(sum(card.height for card in column) for column in columns)
    sheet = Image.new("RGB", (width * len(columns), height), "white")
    for index, column in enumerate(columns):
        for place, card in enumerate(column):
            sheet.paste(card, (index * width, place * column[0].height))
    return sheet


def front_picture(browser: Browser, path: Path) -> Image.Image:
    page = browser.new_page(viewport={"width": 1240, "height": 792}, device_scale_factor=1.25)
    page.goto(path.as_uri())
    page.get_by_role("button", name="Workspace").click()
    page.get_by_label("Scrub").fill("68")
    page.get_by_label("Scrub").blur()
    page.add_style_tag(content=FLAT_SKY + ".plots > :nth-child(-n + 2) { display: none }")
    page.locator(".card:has-text('Joint speeds') canvas").wait_for()
    page.wait_for_selector(".drawn")
    return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    commands = [block.code for block in blocks_of(ROOT / "docs/papers.md")]
    environment = {**os.environ, "PATH": f"{ROOT / 'build'}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        (folder / "examples").symlink_to(ROOT / "examples")
        for command in [*commands, DEMO]:
            subprocess.run(["bash", "-ec", command], cwd=folder, env=environment, check=True)
        pictures = {"hexapod": front_picture(browser, folder / "demo.html")}
        for figure, columns in FIGURES.items():
            pictures[figure] = side_by_side(
                [
                    [card_picture(browser, folder / f"{page}.html", title) for page, title in cards]
                    for cards in columns
                ]
            )
    for figure, picture in pictures.items():
        plain = picture.convert("RGB")
        (plain if figure == "hexapod" else plain.quantize(256, Image.Quantize.MAXCOVERAGE)).save(
            ROOT / f"docs/images/{figure}.png", optimize=True
        )


if __name__ == "__main__":
    main()
