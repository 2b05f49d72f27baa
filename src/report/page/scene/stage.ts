// A lit 3D view that can be orbited, and that draws only when something has changed.
import {
  Box3,
  DirectionalLight,
  Group,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Vector } from "../data";
import { element } from "../dom";
import { extent } from "../format";
import { onThemeChange } from "../theme";

interface Pin {
  label: HTMLElement;
  target: Object3D;
}

function isShown(object: Object3D | null): boolean {
  return object === null || (object.visible && isShown(object.parent));
}

/** Where on `axis`, and how far along z, a view whose sides have this slope just holds the points. */
function fit(points: Vector3[], axis: "x" | "y", slope: number) {
  const [lower] = extent([points.map((point) => point[axis] - slope * point.z)]);
  const [, upper] = extent([points.map((point) => point[axis] + slope * point.z)]);
  return { middle: (lower + upper) / 2, distance: (upper - lower) / (2 * slope) };
}

export class Stage {
  /** In the world, y is up. */
  readonly world = new Scene();
  /** In the robot's base axes. */
  readonly model = new Group();
  readonly sun = new DirectionalLight(0xffffff, 1.7);
  private readonly camera = new PerspectiveCamera(26);
  private readonly controls: OrbitControls;
  private readonly pins: Pin[] = [];
  private framed: Vector3[] = [];
  private pending = false;
  private orbited = false;

  /** A stage in `box`, or nothing, with a message there, if the browser has no WebGL. */
  static open(box: HTMLElement, up: Vector, flat: boolean): Stage | undefined {
    const canvas = element("canvas");
    const context = canvas.getContext("webgl2", { antialias: true });
    if (context) return new Stage(box, new WebGLRenderer({ canvas, context }), up, flat);
    box.append(element("p", "absent", "This browser has no WebGL, which the 3D view needs."));
    return undefined;
  }

  private constructor(
    private readonly box: HTMLElement,
    private readonly renderer: WebGLRenderer,
    up: Vector,
    /** Whether all motion is in the base's xy plane, which is then seen nearly square on. */
    private readonly flat: boolean,
  ) {
    box.prepend(renderer.domElement);
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.shadowMap.enabled = true;
    this.model.quaternion.setFromUnitVectors(new Vector3(...up), new Vector3(0, 1, 0));
    const headlamp = new DirectionalLight(0xffffff, 1.1);
    headlamp.position.set(-0.6, 0.3, 0);
    headlamp.target.position.set(0, 0, -1);
    this.camera.add(headlamp, headlamp.target);
    const sky = new HemisphereLight(0xffffff, 0x8a93a6, 1.2);
    this.world.add(this.model, this.camera, this.sun, this.sun.target, sky);
    this.world.updateMatrixWorld();

    this.controls = new OrbitControls(this.camera, renderer.domElement);
    this.controls.addEventListener("change", () => this.redraw());
    this.controls.addEventListener("start", () => {
      this.orbited = true;
    });
    new ResizeObserver(() => this.resize()).observe(box);
    onThemeChange(() => this.redraw());
  }

  /** Keeps a label over an object. */
  pin(label: HTMLElement, target: Object3D): void {
    label.classList.add("pin");
    this.box.append(label);
    this.pins.push({ label, target });
  }

  /** In the world, of points of the model. */
  boundsOf(points: Vector3[]): Box3 {
    return new Box3().setFromPoints(points.map((point) => this.model.localToWorld(point.clone())));
  }

  /** Looks at points of the model from the usual side, as closely as shows them all. */
  frame(points: Vector3[]): void {
    this.framed = points.map((point) => this.model.localToWorld(point.clone()));
    this.resetView();
  }

  resetView(): void {
    const { camera, controls } = this;
    const bounds = new Box3().setFromPoints(this.framed);
    const centre = bounds.getCenter(controls.target);
    const upright = Math.abs(this.model.quaternion.x) < 0.1;
    const side: Vector = !this.flat ? [0.34, 0.36, 1] : upright ? [0.3, 0.2, 1] : [0.12, 1.05, 1];
    const back = new Vector3(...side).normalize();
    camera.position.copy(centre).add(back);
    camera.lookAt(centre);
    const toView = camera.quaternion.clone().invert();
    const seen = this.framed.map((point) => point.clone().sub(centre).applyQuaternion(toView));
    const slope = Math.tan((camera.fov * Math.PI) / 360) * 0.86;
    const across = fit(seen, "x", slope * camera.aspect);
    const upwards = fit(seen, "y", slope);
    const distance = Math.max(across.distance, upwards.distance);
    centre.add(new Vector3(across.middle, upwards.middle).applyQuaternion(camera.quaternion));
    camera.position.copy(centre).addScaledVector(back, distance);
    Object.assign(camera, { near: distance / 50, far: distance * 20 }).updateProjectionMatrix();
    Object.assign(controls, { minDistance: distance / 20, maxDistance: distance * 8 }).update();
    this.orbited = false;
    this.redraw();
  }

  redraw(): void {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      this.renderer.render(this.world, this.camera);
      this.placePins();
      this.box.classList.add("drawn");
    });
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.box;
    if (width === 0 || height === 0) return;
    this.renderer.setSize(width, height, false);
    Object.assign(this.camera, { aspect: width / height }).updateProjectionMatrix();
    if (this.orbited) this.redraw();
    else this.resetView();
  }

  /** A number that would cover an earlier one moves aside. */
  private placePins(): void {
    const { clientWidth: width, clientHeight: height } = this.box;
    const taken: Vector3[] = [];
    for (const { label, target } of this.pins) {
      const at = target.getWorldPosition(new Vector3()).project(this.camera);
      label.hidden = !isShown(target) || !(Math.abs(at.z) <= 1);
      if (label.hidden) continue;
      at.set(((1 + at.x) * width) / 2, ((1 - at.y) * height) / 2, 0);
      if (label.classList.contains("badge")) {
        while (taken.some((other) => other.distanceTo(at) < 20)) at.x += 2;
        taken.push(at);
      }
      label.style.left = `${at.x}px`;
      label.style.top = `${at.y}px`;
    }
  }
}
