// Each joint's value, and where that lies in its range.
import type { Cursor } from "./cursor";
import type { Series } from "./data";
import { element } from "./dom";
import { clamp, numberText, resolutionOf } from "./format";
import { caution, limitsText, nearness } from "./limits";
import { seriesColour } from "./theme";

export function jointBadge(joint: number): HTMLElement {
  const badge = element("span", "badge", `${joint + 1}`);
  badge.style.background = `var(--${seriesColour(joint)})`;
  return badge;
}

function gauge(series: Series, unit: string, cursor: Cursor): HTMLElement {
  const { name, values, lower, upper } = series;
  const resolution = resolutionOf([values]);
  const reading = element("output");
  const needle = element("i");
  const made = element(
    "div",
    "gauge",
    jointBadge(series.joint),
    element("span", "name", name),
    reading,
  );
  if (lower !== null && upper !== null) made.append(element("div", "bar", needle));
  made.title = `${name} ${limitsText(series)}`;
  cursor.follow(() => {
    const value = values[cursor.frame.point] ?? null;
    const near = nearness(series, cursor.frame.point);
    reading.textContent = `${numberText(value, resolution)} ${unit}`;
    made.dataset.state = near >= 1 ? "past" : near > caution ? "near" : "clear";
    needle.hidden = value === null;
    if (value === null || lower === null || upper === null) return;
    needle.style.left = `${100 * clamp((value - lower) / (upper - lower), 0, 1)}%`;
  });
  return made;
}

export function gauges(cursor: Cursor): HTMLElement {
  const made: HTMLElement[] = [];
  for (const { limit, series, unit } of cursor.timeline.plots) {
    if (limit !== "stroke") continue;
    for (const one of series) made[one.joint] = gauge(one, unit, cursor);
  }
  return element("div", "gauges", ...made);
}
