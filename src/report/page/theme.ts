// Colours come from the style sheet, so that canvases follow the page from light to dark.

const root = document.documentElement;
const preference = matchMedia("(prefers-color-scheme: dark)");
const listeners: (() => void)[] = [];
const known = new Map<string, string>();

export function colour(name: string): string {
  const found = known.get(name) ?? getComputedStyle(root).getPropertyValue(`--${name}`).trim();
  known.set(name, found);
  return found;
}

/** The name of the colour for a joint or another series. */
export function seriesColour(index: number): string {
  return `series${index % 8}`;
}

export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

function setDark(dark: boolean): void {
  root.classList.toggle("dark", dark);
  known.clear();
  for (const listener of listeners) listener();
}

export function switchTheme(): void {
  setDark(!root.classList.contains("dark"));
}

export function followSystemTheme(): void {
  setDark(preference.matches);
  preference.addEventListener("change", () => setDark(preference.matches));
}
