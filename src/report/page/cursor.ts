import { type Frame, item, type Timeline } from "./data";
import { clamp } from "./format";

/** The frame that every part of the page shows. */
export class Cursor {
  index = 0;
  private readonly listeners: (() => void)[] = [];

  constructor(readonly timeline: Timeline) {}

  get frame(): Frame {
    return item(this.timeline.frames, this.index);
  }

  get x(): number {
    return this.xOf(this.index);
  }

  get last(): number {
    return this.timeline.frames.length - 1;
  }

  /** The frame's index into the timeline's statuses. */
  get status(): number {
    return item(this.timeline.status, this.frame.point);
  }

  xOf(index: number): number {
    return item(this.timeline.x, item(this.timeline.frames, index).point);
  }

  /** Calls `listener` now, and after every move. */
  follow(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  moveTo(index: number): void {
    const next = clamp(index, 0, this.last);
    if (next === this.index) return;
    this.index = next;
    for (const listener of this.listeners) listener();
  }

  moveNear(x: number): void {
    let before = 0;
    let after = this.last;
    while (after - before > 1) {
      const middle = (before + after) >> 1;
      if (this.xOf(middle) <= x) before = middle;
      else after = middle;
    }
    this.moveTo(x - this.xOf(before) <= this.xOf(after) - x ? before : after);
  }

  /** Moves to the next frame with this status, going round at the end. */
  moveToStatus(status: number): void {
    const { frames, status: statuses } = this.timeline;
    const matches = (frame: Frame) => statuses[frame.point] === status;
    const later = frames.findIndex((frame, index) => index > this.index && matches(frame));
    this.moveTo(later >= 0 ? later : frames.findIndex(matches));
  }
}
