import { Group, type Object3D, type Vector3 } from "three";
import { type Anchor, item, type Values } from "../data";

/** Puts an object at x y z qx qy qz qw, or hides it if they are missing. */
export function place(object: Object3D, pose: Values): void {
  const known = pose.filter((value) => value !== null);
  object.visible = known.length === 7;
  if (!object.visible) return;
  object.position.fromArray(known);
  object.quaternion.fromArray(known, 3).normalize();
}

/** The robot's rigid bodies, which frames put in place. */
export class Bodies {
  readonly all: Group[];

  constructor(poses: Values) {
    this.all = Array.from({ length: 1 + poses.length / 7 }, () => new Group());
  }

  show(poses: Values): void {
    this.all.slice(1).forEach((body, i) => {
      place(body, poses.slice(7 * i, 7 * i + 7));
    });
  }

  /** Sets `point` to where an anchor is in base axes, and tells whether that is known. */
  locate({ body, at }: Anchor, point: Vector3): boolean {
    const { position, quaternion, visible } = item(this.all, body);
    point.fromArray(at).applyQuaternion(quaternion).add(position);
    return visible;
  }
}
