// Cuts through the workspace, along one axis.
import uPlot from "uplot";
import { axis, drawInside, figure, verticalAxis } from "./canvas";
import { item, type Slices } from "./data";
import { card, element, slider, whenSeen } from "./dom";
import { extent, plainText } from "./format";
import { colour } from "./theme";

function stroke(made: uPlot, outline: number[], style: string, width: number): void {
  drawInside(made, (ctx) => {
    ctx.beginPath();
    for (let i = 0; i < outline.length; i += 2) {
      const x = made.valToPos(item(outline, i), "x", true);
      const y = made.valToPos(item(outline, i + 1), "y", true);
      if (i % 4 === 0) ctx.moveTo(x, y);
      else ctx.lineTo(x, y);
    }
    Object.assign(ctx, { strokeStyle: style, lineWidth: width * uPlot.pxRatio, lineCap: "round" });
    ctx.setLineDash([]);
    ctx.stroke();
  });
}

/** Scales that hold every outline, with about as many pixels to a unit each way. */
function equalScales({ levels }: Slices, box: HTMLElement): uPlot.Scales {
  const coordinate = (k: number) =>
    extent(levels.map(({ outline }) => outline.filter((_, i) => i % 2 === k)));
  const [x, y] = [coordinate(0), coordinate(1)];
  const range = ([lower, upper]: [number, number], across: boolean): [number, number] => {
    const [width, height] = [box.clientWidth - 76, box.clientHeight - 48];
    const perPixel = 1.1 * Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height);
    const half = (perPixel * (across ? width : height)) / 2;
    return [(lower + upper) / 2 - half, (lower + upper) / 2 + half];
  };
  return { x: { time: false, range: () => range(x, true) }, y: { range: () => range(y, false) } };
}

export function slicesCard(slices: Slices, unit: string): HTMLElement {
  const { axes, levels } = slices;
  const box = element("div", "plot square");
  const level = element("output");
  let made: uPlot | undefined;
  const show = (index: number) => {
    picker.valueAsNumber = index;
    level.textContent = `${axes[0]} = ${plainText(item(levels, index).value)} ${unit}`;
    made?.redraw(false);
  };
  const picker = slider(`Level of ${axes[0]}`, levels.length - 1, show);
  picker.hidden = levels.length === 1;
  show(levels.length >> 1);

  const draw = (drawn: uPlot) => {
    for (const { outline } of levels) stroke(drawn, outline, colour("contour"), 1);
    stroke(drawn, item(levels, picker.valueAsNumber).outline, colour("region"), 2.5);
  };
  whenSeen(box, () => {
    made = figure(
      box,
      {
        series: [{}, {}],
        scales: equalScales(slices, box),
        axes: [
          axis(`${axes[1]} (${unit})`),
          { ...verticalAxis(`${axes[2]} (${unit})`), space: 44 },
        ],
        cursor: { show: false },
        hooks: { draw: [draw], setSize: [(sized) => sized.setData(sized.data)] },
      },
      [
        [0, 1],
        [null, null],
      ],
    );
  });
  return card(`Slices in ${axes[1]} and ${axes[2]}`, level, box, picker);
}
