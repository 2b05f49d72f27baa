// What the library writes into the page (src/report/page_data.cpp). Numbers are in the robot
// file's units, except in the scene, whose unit is the robot's size. A missing number is null.

export type Vector = [number, number, number];
export type Values = (number | null)[];

/** A point that is fixed in a body. Body 0 is the base. */
export interface Anchor {
  body: number;
  at: Vector;
}

export type Finish = "base" | "moving" | "drive" | "steel" | "joint";

export interface Part {
  shape: "tube" | "ball" | "slab";
  finish: Finish;
  /** A tube's ends, a ball's centre, or the points of one body that a slab covers. */
  anchors: Anchor[];
  radius: number;
  /** A slab's thickness, or how far a tube runs if it stops short of its second end. */
  length: number;
  /** The joint whose limits colour the part, or -1. */
  joint: number;
}

export interface Axes {
  name: string;
  body: number;
  pose: number[];
}

export interface Scene {
  up: Vector;
  /** Whether all motion is in the xy plane. */
  flat: boolean;
  /** The scene's unit, in the file's. */
  scale: number;
  unit: string;
  parts: Part[];
  /** The bodies, as in a frame, for a table in which no row is solved. */
  rest: Values;
  /** Where each joint's number goes: between two anchors. */
  labels: [Anchor, Anchor][];
  /** The base's, the platform's or tool's if there is one, and those of the links. */
  baseAxes: Axes;
  taskAxes?: Axes;
  linkAxes: Axes[];
}

/** A row of the table that the cursor can stop at. */
export interface Frame {
  /** Its index in the timeline and in every series. */
  point: number;
  caption: string;
  /** Frames of one set are poses of the same readings. It is 0 in a table with no sets. */
  set: number;
  /** x y z qx qy qz qw of each body after the base. */
  bodies: Values;
}

export interface Series {
  name: string;
  /** The joint that it belongs to, or -1. */
  joint: number;
  values: Values;
  lower: number | null;
  upper: number | null;
}

export interface Plot {
  title: string;
  unit: string;
  /** The limit of the joints that it shows, if any. */
  limit: "" | "stroke" | "speed" | "force";
  /** Whether its values are whole numbers. */
  counts: boolean;
  series: Series[];
}

export interface Timeline {
  label: string;
  /** Whether `x` is in seconds. */
  timed: boolean;
  /** Whether each row continues from the last. */
  continuous: boolean;
  /** Whether speeds and forces are trusted enough to colour the legs from the start. */
  ratesGiven: boolean;
  x: number[];
  /** For each point, an index into `statuses`, where 0 is ok. */
  status: number[];
  statuses: { name: string; count: number }[];
  frames: Frame[];
  plots: Plot[];
}

export interface Slices {
  /** The coordinate that is held, then the two that are drawn. */
  axes: [string, string, string];
  /** Each outline holds the two ends of one segment after another. */
  levels: { value: number; outline: number[] }[];
}

export interface Workspace {
  /** In the scene's units. */
  vertices: number[];
  triangles: number[][];
  edges: number[][];
  slices: Slices[];
}

export interface Table {
  title: string;
  caption: string;
  columns: string[];
  rows: { cells: string[]; failed: boolean }[];
}

/** A plot with its own horizontal axis, and logarithmic values. */
export interface Chart extends Plot {
  label: string;
  x: number[];
}

export interface Section {
  title: string;
  caption: string;
  showsWorkspace: boolean;
  charts: Chart[];
  tables: Table[];
}

export interface PageData {
  title: string;
  facts: string[];
  notes: string[];
  scene: Scene;
  timeline: Timeline;
  workspace?: Workspace;
  sections: Section[];
}

/** An element that the data's own structure guarantees. */
export function item<T>(list: ArrayLike<T>, index: number): T {
  const found = list[index];
  if (found === undefined) throw new RangeError(`no element ${index} of ${list.length}`);
  return found;
}
