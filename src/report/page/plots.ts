// Plots along the timeline, which share the cursor and the zoom, and charts that stand alone.
import uPlot from "uplot";
import { axis, drawInside, figure, verticalAxis } from "./canvas";
import type { Cursor } from "./cursor";
import { type Chart, item, type Plot, type Series, type Timeline } from "./data";
import { card, element, toggle, whenSeen } from "./dom";
import { extent, numberText, resolutionOf } from "./format";
import { limitsText } from "./limits";
import { colour, seriesColour } from "./theme";

interface Interval {
  min: number;
  max: number;
}

const wholeSteps = Array.from(
  { length: 30 },
  (_, i) => item([1, 2, 5], i % 3) * 10 ** ((i / 3) | 0),
);

const colourOf = (series: Series, index: number) =>
  seriesColour(series.joint >= 0 ? series.joint : index);

function lines(plot: Plot, joined: boolean): uPlot.Series[] {
  const line = (series: Series, index: number): uPlot.Series => {
    const stroke = () => colour(colourOf(series, index));
    // Without dots, a good row between two failed ones would not show.
    const alone = (_: uPlot) =>
      series.values.flatMap((value, i, all) =>
        value !== null && (all[i - 1] ?? all[i + 1] ?? null) === null ? [i] : [],
      );
    const points = { show: !joined, size: 4, width: 0, fill: stroke };
    return joined
      ? { stroke, width: 1.5, points: { ...points, filter: alone } }
      : { stroke, paths: () => null, points };
  };
  return [{}, ...plot.series.map(line)];
}

/** The values, and the limits too unless they are so far off that the lines would look flat. */
function valueRange(plot: Plot, lower: number | null, upper: number | null): [number, number] {
  let [low, high] = [lower ?? 0, upper ?? 0];
  if (plot.counts) return [0, high + 1];
  const limits = extent([[low, high], ...plot.series.map((one) => [one.lower, one.upper])]);
  const share = plot.limit === "stroke" ? 0.08 : 0.2;
  if (high - low > share * (limits[1] - limits[0])) [low, high] = limits;
  const margin = 0.08 * (high - low || Math.abs(high) || 10);
  return [low - margin, high + margin];
}

function drawLimits(figure: uPlot, plot: Plot, shared: boolean): void {
  drawInside(figure, (ctx) => {
    ctx.setLineDash([5 * uPlot.pxRatio, 4 * uPlot.pxRatio]);
    ctx.lineWidth = uPlot.pxRatio;
    plot.series.forEach((series, index) => {
      if (!figure.series[index + 1]?.show) return;
      ctx.strokeStyle = colour(shared ? "past" : colourOf(series, index));
      ctx.beginPath();
      for (const limit of [series.lower, series.upper]) {
        if (limit === null) continue;
        const y = Math.round(figure.valToPos(limit, "y", true)) + 0.5;
        ctx.moveTo(figure.bbox.left, y);
        ctx.lineTo(figure.bbox.left + figure.bbox.width, y);
      }
      ctx.stroke();
    });
  });
}

function drawFailures(figure: uPlot, { x, status, continuous }: Timeline): void {
  const { top, height } = figure.bbox;
  const at = (point: number) => figure.valToPos(item(x, point), "x", true);
  const bands = new Path2D();
  for (let first = 0; first < x.length; first++) {
    if (status[first] === 0) continue;
    let last = first;
    while (continuous && (status[last + 1] ?? 0) !== 0) last++;
    bands.rect(at(first) - uPlot.pxRatio, top, at(last) - at(first) + 2 * uPlot.pxRatio, height);
    first = last;
  }
  drawInside(figure, (ctx) => {
    ctx.fillStyle = colour("past");
    ctx.globalAlpha = 0.14;
    ctx.fill(bands);
    ctx.globalAlpha = 1;
    ctx.clip(bands);
    ctx.fillRect(0, top, ctx.canvas.width, 4 * uPlot.pxRatio);
  });
}

/** A button for each series, which hides it. Each holds an element for a reading. */
function legend(plot: Plot, figure: () => uPlot | undefined): [HTMLElement, HTMLElement[]] {
  const readings = plot.series.map(() => element("output"));
  const entries = plot.series.map((series, index) => {
    const entry = toggle(series.name, true, (show) => figure()?.setSeries(index + 1, { show }));
    entry.style.setProperty("--swatch", `var(--${colourOf(series, index)})`);
    entry.append(item(readings, index));
    return entry;
  });
  return [element("div", "legend", ...entries), readings];
}

export class TimelinePlots {
  private readonly figures: uPlot[] = [];
  private readonly whole: Interval;
  private zoom: Interval;

  constructor(private readonly cursor: Cursor) {
    const [first, last] = extent([cursor.timeline.x]);
    const margin = cursor.timeline.continuous && last > first ? 0 : 0.5;
    this.whole = { min: first - margin, max: last + margin };
    this.zoom = this.whole;
  }

  card(plot: Plot): HTMLElement {
    const box = element("div", "plot");
    const limits = new Set(plot.series.map(limitsText));
    const [shared] = limits.size === 1 ? limits : [];
    let made: uPlot | undefined;
    const [entries, readings] = legend(plot, () => made);
    const resolution = plot.counts ? 1 : resolutionOf(plot.series.map((series) => series.values));
    this.cursor.follow(() => {
      plot.series.forEach(({ values }, index) => {
        item(readings, index).textContent = numberText(values[this.cursor.frame.point], resolution);
      });
    });
    whenSeen(box, () => {
      made = this.draw(box, plot, limits.size === 1);
    });
    return card(plot.title, shared ? `limits ${shared} ${plot.unit}` : "", entries, box);
  }

  private draw(box: HTMLElement, plot: Plot, sharedLimits: boolean): uPlot {
    const { timeline } = this.cursor;
    const line = element("div", "now");
    const placeLine = (made: uPlot) => {
      line.style.left = `${made.valToPos(this.cursor.x, "x")}px`;
    };
    const steps = plot.counts ? { incrs: wholeSteps } : {};
    const made = figure(
      box,
      {
        series: lines(plot, timeline.continuous),
        scales: {
          x: { time: false, range: () => [this.zoom.min, this.zoom.max] },
          y: { range: (_, lower, upper) => valueRange(plot, lower, upper) },
        },
        axes: [this.timeAxis(), { ...verticalAxis(plot.unit), ...steps }],
        cursor: {
          y: false,
          points: { show: false },
          sync: { key: "timeline" },
          drag: { setScale: false, dist: 6 },
        },
        hooks: {
          drawAxes: [(drawn) => drawFailures(drawn, timeline)],
          draw: [(drawn) => drawLimits(drawn, plot, sharedLimits), placeLine],
        },
      },
      [timeline.x, ...plot.series.map((series) => series.values)],
    );
    made.over.append(line);
    this.cursor.follow(() => placeLine(made));
    this.listen(made);
    this.figures.push(made);
    return made;
  }

  private timeAxis(): uPlot.Axis {
    const { label, timed } = this.cursor.timeline;
    return timed ? axis(label) : { ...axis(label), incrs: wholeSteps };
  }

  /** A click moves the cursor, a drag zooms in, and a double click zooms out. */
  private listen(made: uPlot): void {
    made.over.addEventListener("click", ({ offsetX }) => {
      this.cursor.moveNear(made.posToVal(offsetX, "x"));
    });
    made.over.addEventListener("dblclick", () => this.zoomTo(this.whole));
    made.hooks.setSelect = [
      ({ select: { left, width } }) => {
        if (width === 0) return;
        this.zoomTo({ min: made.posToVal(left, "x"), max: made.posToVal(left + width, "x") });
      },
    ];
  }

  private zoomTo(range: Interval): void {
    this.zoom = range;
    for (const made of this.figures) {
      made.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      made.setScale("x", range);
    }
  }
}

export function chartCard(chart: Chart): HTMLElement {
  const box = element("div", "plot tall");
  let made: uPlot | undefined;
  const decades = (_: uPlot, ticks: number[]) =>
    ticks.map((tick) =>
      Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) < 1e-9 ? tick : null,
    );
  whenSeen(box, () => {
    made = figure(
      box,
      {
        series: lines(chart, true),
        scales: { x: { time: false }, y: { distr: 3 } },
        axes: [
          axis(chart.label),
          {
            ...verticalAxis(chart.unit),
            filter: decades,
            grid: { ...axis().grid, filter: decades },
          },
        ],
        cursor: { show: false },
      },
      [chart.x, ...chart.series.map((series) => series.values)],
    );
  });
  return card(chart.title, "", legend(chart, () => made)[0], box);
}
