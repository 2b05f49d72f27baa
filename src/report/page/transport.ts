// Play, step and scrub.
import type { Cursor } from "./cursor";
import { item } from "./data";
import { button, element, iconButton, menu, slider } from "./dom";

/** How much of the timeline passes in a second, with its name. The first is the default. */
function speeds(cursor: Cursor): [string, number][] {
  const span = cursor.xOf(cursor.last) - cursor.xOf(0);
  const { timed, continuous } = cursor.timeline;
  const whole: [string, number] = ["All in 15 s", span / 15];
  const base = timed ? 1 : continuous ? span / 15 : (2 * span) / Math.max(cursor.last, 1);
  const multiples = [1, 0.1, 0.25, 4].map((k): [string, number] => [`${k}×`, k * base]);
  if (!timed) return multiples;
  return span > 60 || span < 1 ? [whole, ...multiples] : [...multiples, whole];
}

function playControls(cursor: Cursor): [HTMLElement, HTMLElement] {
  const choices = speeds(cursor);
  let speed = item(choices, 0)[1];
  let request = 0;

  const advance = (x: number, before: number) => {
    const shown = cursor.index;
    request = requestAnimationFrame((now) => {
      const from = cursor.index === shown ? x : cursor.x;
      const next = from + (speed * Math.max(now - before, 0)) / 1000;
      const wrapped = from >= cursor.xOf(cursor.last) ? cursor.xOf(0) : next;
      cursor.moveNear(wrapped);
      advance(wrapped, now);
    });
  };
  const play = iconButton("play", "Play", () => {
    const playing = play.classList.toggle("playing");
    play.ariaLabel = play.title = playing ? "Pause" : "Play";
    if (playing) advance(cursor.x, performance.now());
    else cancelAnimationFrame(request);
  });
  const names = choices.map(([name]) => name);
  return [
    play,
    menu("Speed", names, 0, (index) => {
      speed = item(choices, index)[1];
    }),
  ];
}

/** Stripes under the slider, where frames have failed. */
function failureMarks({ timeline: { frames, status } }: Cursor): HTMLElement {
  const marks = element("div", "marks");
  let start = 0;
  frames.forEach((frame, index) => {
    const failed = status[frame.point] !== 0;
    const next = frames[index + 1];
    if (next && (status[next.point] !== 0) === failed) return;
    if (failed) {
      const mark = marks.appendChild(element("i"));
      mark.style.left = `${(100 * start) / frames.length}%`;
      mark.style.width = `${(100 * (index + 1 - start)) / frames.length}%`;
    }
    start = index + 1;
  });
  return marks;
}

export function transport(cursor: Cursor): HTMLElement {
  const scrubber = slider("Scrub", cursor.last, (index) => cursor.moveTo(index));
  cursor.follow(() => {
    scrubber.valueAsNumber = cursor.index;
  });
  const [play, speed] = playControls(cursor);
  return element(
    "div",
    "transport",
    play,
    iconButton("previous", "Previous", () => cursor.moveTo(cursor.index - 1)),
    iconButton("next", "Next", () => cursor.moveTo(cursor.index + 1)),
    element("div", "track", failureMarks(cursor), scrubber),
    speed,
  );
}

/** A button for each pose of the readings under the cursor. */
export function posePicker(cursor: Cursor): HTMLElement {
  const picker = element("div", "poses");
  const { frames, status } = cursor.timeline;
  let buttons = new Map<number, HTMLButtonElement>();
  cursor.follow(() => {
    if (!buttons.has(cursor.index)) {
      buttons = new Map();
      frames.forEach((frame, index) => {
        if (frame.set !== cursor.frame.set) return;
        const style = status[frame.point] === 0 ? "" : "failed";
        buttons.set(
          index,
          button(`${buttons.size + 1}`, () => cursor.moveTo(index), style),
        );
      });
      picker.replaceChildren(element("span", "aside", "Poses"), ...buttons.values());
    }
    for (const [index, made] of buttons) made.ariaPressed = String(index === cursor.index);
  });
  return picker;
}
