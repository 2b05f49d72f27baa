// The page only draws. Every number on it was worked out by the library.
import "uplot/dist/uPlot.min.css";
import "./style.css";
import "./motion.css";
import { Cursor } from "./cursor";
import type { PageData, Scene, Workspace } from "./data";
import { button, element, iconButton } from "./dom";
import { gauges } from "./gauges";
import { chartCard, TimelinePlots } from "./plots";
import { slicesCard } from "./slices";
import { tableCard } from "./tables";
import { followSystemTheme, switchTheme } from "./theme";
import { posePicker, transport } from "./transport";
import { robotViewer, surfaceCard } from "./viewer";

function masthead({ title, facts, timeline }: PageData, cursor: Cursor): HTMLElement {
  const counts = timeline.statuses.flatMap(({ name, count }, status) => {
    if (count === 0) return [];
    const text = `${count.toLocaleString("en")} ${name}`;
    const chip = button(
      text,
      () => cursor.moveToStatus(status),
      status ? "chip failed" : "chip ok",
    );
    chip.title = "Go to the next such row";
    return [chip];
  });
  return element(
    "header",
    "masthead",
    element("div", "", element("h1", "", title), element("p", "aside", facts.join(" · "))),
    element("div", "counts", ...counts, iconButton("theme", "Light or dark", switchTheme)),
  );
}

function motion(data: PageData, cursor: Cursor): HTMLElement {
  const viewer = element("section", "card viewer", ...robotViewer(data, cursor));
  if (cursor.last > 0) viewer.append(transport(cursor));
  if (cursor.frame.set > 0) viewer.append(posePicker(cursor));
  viewer.append(gauges(cursor));
  const plots = new TimelinePlots(cursor);
  const hint = "Click a plot to move the cursor, drag to zoom in, and double-click to zoom out.";
  const column = element(
    "div",
    "plots",
    ...data.timeline.plots.map((plot) => plots.card(plot)),
    ...[...data.notes, hint].map((note) => element("p", "note", note)),
  );
  return element("div", "motion", viewer, column);
}

function workspaceCards(workspace: Workspace, scene: Scene): HTMLElement[] {
  const slices = workspace.slices.map((cuts) => slicesCard(cuts, scene.unit));
  return workspace.triangles.length > 0 ? [surfaceCard(workspace, scene), ...slices] : slices;
}

function section(title: string, caption: string, cards: HTMLElement[]): HTMLElement {
  const head = element("header", "", element("h2", "", title), element("p", "aside", caption));
  return element("section", "part", head, element("div", "cards", ...cards));
}

function main(): void {
  const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const cursor = new Cursor(data.timeline);
  followSystemTheme();
  document.title = `${data.title} · strutwork`;
  const page = element("main", "", masthead(data, cursor), motion(data, cursor));
  for (const { title, caption, showsWorkspace, charts, tables } of data.sections) {
    const views =
      showsWorkspace && data.workspace ? workspaceCards(data.workspace, data.scene) : [];
    page.append(
      section(title, caption, [...views, ...charts.map(chartCard), ...tables.map(tableCard)]),
    );
  }
  document.body.append(page);
}

main();
