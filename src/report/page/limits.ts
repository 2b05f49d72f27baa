import type { Plot, Series } from "./data";
import { plainText } from "./format";

/** Past this nearness a leg starts to change colour. */
export const caution = 0.7;

/** 0 in the middle of a series' limits, and 1 at either. */
export function nearness({ values, lower, upper }: Series, point: number): number {
  const value = values[point] ?? null;
  if (value === null) return 0;
  if (lower !== null && upper !== null && lower < upper) {
    return Math.abs(2 * value - lower - upper) / (upper - lower);
  }
  return value < (lower ?? -Infinity) || value > (upper ?? Infinity) ? 1 : 0;
}

export function isLimited({ lower, upper }: Series): boolean {
  return lower !== null || upper !== null;
}

/** Such as "±5" or "1300 to 1700"; empty if there are none. */
export function limitsText({ lower, upper }: Series): string {
  if (lower === null) return upper === null ? "" : `up to ${plainText(upper)}`;
  if (upper === null) return `from ${plainText(lower)}`;
  return lower === -upper ? `±${plainText(upper)}` : `${plainText(lower)} to ${plainText(upper)}`;
}

/** How near each joint is to the limits that these plots show. */
export function jointNearness(plots: Plot[], point: number): number[] {
  const found: number[] = [];
  for (const series of plots.flatMap((plot) => plot.series)) {
    found[series.joint] = Math.max(found[series.joint] ?? 0, nearness(series, point));
  }
  return found;
}
