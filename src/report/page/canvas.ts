// What every 2D figure shares: uPlot, in the page's colours and at the size of its box.
import uPlot from "uplot";
import { plainText } from "./format";
import { colour, onThemeChange } from "./theme";

const font = "11px system-ui, sans-serif";

export function axis(label?: string): uPlot.Axis {
  return {
    ...(label === undefined ? {} : { label, labelFont: font, labelSize: 16, labelGap: 0 }),
    font,
    gap: 6,
    size: 24,
    stroke: () => colour("muted"),
    grid: { stroke: () => colour("grid"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : plainText(tick, 13))),
  };
}

export function verticalAxis(label: string): uPlot.Axis {
  const size = (_: uPlot, texts: string[] | null) =>
    Math.max(46, 12 + 7 * Math.max(0, ...(texts ?? []).map((text) => text.length)));
  return { ...axis(label), space: 26, size };
}

export type FigureOptions = Omit<uPlot.Options, "width" | "height">;

/** `box` must be in the document, with a size that does not depend on what it holds. */
export function figure(box: HTMLElement, options: FigureOptions, data: uPlot.AlignedData): uPlot {
  const size = () => ({ width: box.clientWidth, height: box.clientHeight });
  const made = new uPlot(
    { ...size(), legend: { show: false }, padding: [8, 20, 0, 0], ...options },
    data,
    box,
  );
  new ResizeObserver(() => {
    if (box.clientWidth !== made.width || box.clientHeight !== made.height) made.setSize(size());
  }).observe(box);
  onThemeChange(() => made.redraw(false));
  return made;
}

/** Calls `draw` with the canvas clipped to the plotting area, and restores it afterwards. */
export function drawInside({ ctx, bbox }: uPlot, draw: (ctx: CanvasRenderingContext2D) => void) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  draw(ctx);
  ctx.restore();
}
