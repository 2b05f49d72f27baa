// The 3D views: the robot at the cursor, and its workspace alone.
import { Box3, Group, type Object3D, Quaternion, Vector3 } from "three";
import type { Cursor } from "./cursor";
import { type Axes, type Frame, item, type PageData, type Scene, type Workspace } from "./data";
import { button, card, element, menu, toggle, whenSeen } from "./dom";
import { plainText } from "./format";
import { jointBadge } from "./gauges";
import { isLimited, jointNearness } from "./limits";
import { place } from "./scene/bodies";
import { Robot } from "./scene/robot";
import { addFloor, path, region, regionPoints, triad } from "./scene/scenery";
import { Stage } from "./scene/stage";
import { onThemeChange } from "./theme";

const arrowLength = 0.15;

const isPlaced = (frame: Frame) => frame.bodies.some((value) => value !== null);

function gridNote(step: number, { unit }: Scene): HTMLElement {
  return element("span", "aside grid-note", `grid ${plainText(step)} ${unit}`);
}

class RobotView {
  readonly tools = element("div", "tools");
  readonly gridNote: HTMLElement;
  private readonly robot: Robot;
  private readonly outline: Vector3[];

  constructor(
    private readonly stage: Stage,
    private readonly data: PageData,
    private readonly cursor: Cursor,
  ) {
    this.robot = new Robot(data.scene);
    stage.model.add(this.robot);
    this.outline = this.sweptOutline();
    stage.frame(this.outline);
    this.gridNote = gridNote(
      addFloor(stage, this.outline, this.feet(), data.scene.scale),
      data.scene,
    );
    this.addNumbers();
    this.addAxes();
    if (data.scene.taskAxes && data.timeline.continuous) this.addPath(data.scene.taskAxes);
    if (data.workspace) this.addWorkspace(data.workspace);
    this.tools.append(button("Reset", () => stage.resetView()));
    this.followCursor();
  }

  /** Of a few dozen frames, without failed ones if there are others: those may be far off. */
  private sweptOutline(): Vector3[] {
    const { frames, status, continuous } = this.data.timeline;
    const good = frames.filter((frame) => status[frame.point] === 0);
    const placed = continuous && good.length > 0 ? good : frames.filter(isPlaced);
    const shown = placed.length > 0 ? placed.map((frame) => frame.bodies) : [this.data.scene.rest];
    const stride = Math.ceil(shown.length / 60);
    return shown.flatMap((poses, index) => {
      if (index % stride !== 0) return [];
      this.robot.show(poses);
      return [...this.robot.outline(this.data.scene.parts), ...this.arrowTips()];
    });
  }

  private get mainAxes(): Axes[] {
    const { baseAxes, taskAxes } = this.data.scene;
    return taskAxes ? [baseAxes, taskAxes] : [baseAxes];
  }

  private arrowTips(): Vector3[] {
    return this.mainAxes.flatMap(({ body, pose }) =>
      [0, 1, 2].flatMap((axis) => {
        const tip = new Vector3().setComponent(axis, 1.2 * arrowLength);
        tip.applyQuaternion(new Quaternion().fromArray(pose, 3)).add(new Vector3().fromArray(pose));
        return this.robot.bodies.locate({ body, at: tip.toArray() }, tip) ? [tip] : [];
      }),
    );
  }

  /** What the floor goes under: the base if the robot stands on it, and otherwise everything. */
  private feet(): Vector3[] {
    const base = this.robot.outline(this.data.scene.parts.filter((part) => part.finish === "base"));
    const whole = this.stage.boundsOf(this.outline);
    const gap = this.stage.boundsOf(base).min.y - whole.min.y;
    return gap < 0.4 * (whole.max.y - whole.min.y) ? base : this.outline;
  }

  private addLayer(name: string, on: boolean, objects: Object3D[], after?: (on: boolean) => void) {
    const show = (visible: boolean) => {
      for (const object of objects) object.visible = visible;
      after?.(visible);
      this.stage.redraw();
    };
    this.tools.append(toggle(name, on, show));
  }

  private addNumbers(): void {
    const holders = this.robot.marks.map((mark, joint) => {
      const holder = new Group();
      mark.add(holder);
      this.stage.pin(jointBadge(joint), holder);
      return holder;
    });
    this.addLayer("Numbers", true, holders);
  }

  private addAxes(): void {
    const { linkAxes } = this.data.scene;
    const add = ({ body, pose }: Axes, arrows: Group) => {
      place(arrows, pose);
      item(this.robot.bodies.all, body).add(arrows);
      return arrows;
    };
    this.addLayer(
      "Frames",
      true,
      this.mainAxes.map((axes) => add(axes, triad(arrowLength, this.stage))),
    );
    if (linkAxes.length === 0) return;
    const links = linkAxes.map((axes) => {
      const arrows = add(axes, triad(0.1));
      this.stage.pin(element("span", "tag", axes.name), arrows);
      return arrows;
    });
    this.addLayer("Links", false, links);
  }

  private addPath({ body, pose }: Axes): void {
    const anchor = { body, at: new Vector3().fromArray(pose).toArray() };
    const line = path(
      this.data.timeline.frames.map((frame) => {
        const point = new Vector3();
        this.robot.bodies.show(frame.bodies);
        return this.robot.bodies.locate(anchor, point) ? point : null;
      }),
    );
    this.stage.model.add(line);
    this.addLayer("Path", true, [line]);
  }

  /** It is shown from the start only if it is small enough to leave the robot in plain sight. */
  private addWorkspace(workspace: Workspace): void {
    const surface = region(workspace, 0.22);
    const points = regionPoints(workspace);
    const span = (of: Vector3[]) => new Box3().setFromPoints(of).getSize(new Vector3()).length();
    const small = span(points) < 0.6 * span(this.outline);
    this.stage.model.add(surface);
    this.addLayer("Workspace", small, [surface], (on) =>
      this.stage.frame(on ? this.outline.concat(points) : this.outline),
    );
  }

  private followCursor(): void {
    const { cursor, robot } = this;
    const { frames, plots, ratesGiven } = this.data.timeline;
    const limited = plots.filter((plot) => plot.series.some(isLimited));
    const kinds = [...new Set(limited.map((plot) => plot.limit))];
    let chosen = ratesGiven || kinds[0] !== "stroke" ? 0 : 1;
    const show = () => {
      // A row with no solution leaves the robot where it last was.
      const placed = frames.findLast((frame, index) => index <= cursor.index && isPlaced(frame));
      const counted = limited.filter((plot) => chosen === 0 || plot.limit === kinds[chosen - 1]);
      robot.show((placed ?? frames.find(isPlaced))?.bodies ?? this.data.scene.rest);
      robot.paint(jointNearness(counted, cursor.frame.point), placed !== cursor.frame);
      this.stage.redraw();
    };
    cursor.follow(show);
    onThemeChange(show);
    if (kinds.length === 0) return;
    const choices = menu("Colour legs by", ["any limit", ...kinds], chosen, (index) => {
      chosen = index;
      show();
    });
    this.tools.append(element("label", "key", element("i"), "near", choices));
  }
}

function readout(cursor: Cursor): HTMLElement {
  const caption = element("span", "caption");
  const status = element("span");
  cursor.follow(() => {
    caption.textContent = cursor.frame.caption;
    status.textContent = item(cursor.timeline.statuses, cursor.status).name;
    status.className = cursor.status === 0 ? "chip ok" : "chip failed";
  });
  return element("div", "readout", status, caption);
}

export function robotViewer(data: PageData, cursor: Cursor): HTMLElement[] {
  const box = element("div", "stage robot", readout(cursor));
  const stage = Stage.open(box, data.scene.up, data.scene.flat);
  if (!stage) return [box];
  const view = new RobotView(stage, data, cursor);
  box.append(view.gridNote);
  return [box, view.tools];
}

export function surfaceCard(workspace: Workspace, scene: Scene): HTMLElement {
  const box = element("div", "stage square");
  whenSeen(box, () => {
    const stage = Stage.open(box, scene.up, false);
    if (!stage) return;
    const points = regionPoints(workspace);
    const bounds = new Box3().setFromPoints(points);
    const surface = region(workspace, 1);
    const length = bounds.getSize(new Vector3()).length() / 7;
    const axes = triad(length, stage);
    axes.position.copy(bounds.min);
    surface.castShadow = true;
    stage.model.add(surface, axes);
    stage.frame([...points, bounds.min]);
    box.append(gridNote(addFloor(stage, points, points, scene.scale), scene));
  });
  return card("Surface", "", box);
}
