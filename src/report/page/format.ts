/** `value` to the decimal place of `resolution`. */
export function numberText(value: number | null | undefined, resolution: number): string {
  if (value === null || value === undefined) return "–";
  const size = Math.abs(value);
  if (size < resolution / 2 || size === 0) return "0";
  const place = Math.floor(Math.log10(resolution) + 1e-9);
  const text =
    (size < 1e-3 && place < -5) || (size >= 1e7 && place > 3)
      ? value.toExponential(clamp(Math.floor(Math.log10(size)) - place, 0, 15))
      : value.toFixed(clamp(-place, 0, 15));
  return text.replace("-", "−");
}

/** The shortest text of a number that a person wrote, such as a limit or a tick. */
export function plainText(value: number, digits = 6): string {
  const rounded = Number(value.toPrecision(digits));
  const tiny = rounded !== 0 && Math.abs(rounded) < 1e-4;
  return (tiny ? rounded.toExponential() : String(rounded)).replace("-", "−");
}

export function clamp(value: number, lower: number, upper: number): number {
  return Math.min(Math.max(value, lower), upper);
}

/** The least and greatest of the numbers, or 0 and 0 if there are none. */
export function extent(lists: (number | null)[][]): [number, number] {
  let lower = Infinity;
  let upper = -Infinity;
  for (const list of lists) {
    for (const value of list) {
      if (value === null) continue;
      lower = Math.min(lower, value);
      upper = Math.max(upper, value);
    }
  }
  return lower <= upper ? [lower, upper] : [0, 0];
}

/** A step that tells the numbers apart. */
export function resolutionOf(lists: (number | null)[][]): number {
  const [lower, upper] = extent(lists);
  return (upper - lower || Math.abs(upper) || 1) / 1000;
}
