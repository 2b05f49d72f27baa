// The robot's parts as meshes.
import {
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Group,
  Mesh,
  type MeshPhongMaterial,
  Object3D,
  SphereGeometry,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { type Anchor, item, type Part, type Scene, type Values } from "../data";
import { clamp } from "../format";
import { caution } from "../limits";
import { colour } from "../theme";
import { Bodies } from "./bodies";
import { satin } from "./materials";

const yAxis = new Vector3(0, 1, 0);
const unitTube = new CylinderGeometry(1, 1, 1, 24).translate(0, 0.5, 0);
const unitBall = new SphereGeometry(1, 20, 14);

/** The hull of a bevelled disc about each anchor. */
function slab({ anchors, radius, length }: Part): BufferGeometry {
  const bevel = Math.min(length, radius) / 5;
  const points: Vector3[] = [];
  for (const { at } of anchors) {
    for (let step = 0; step < 32; step++) {
      const [x, y] = [Math.cos((step * Math.PI) / 16), Math.sin((step * Math.PI) / 16)];
      const corner = (r: number, z: number) => new Vector3(at[0] + r * x, at[1] + r * y, at[2] + z);
      for (const side of [-1, 1]) {
        points.push(corner(radius - bevel, (side * length) / 2));
        points.push(corner(radius, side * (length / 2 - bevel)));
      }
    }
  }
  return new ConvexGeometry(points);
}

function limitColour(nearness: number): Color {
  if (nearness >= 1) return new Color(colour("past"));
  const share = (2 * (nearness - caution)) / (1 - caution);
  const warm = new Color(colour("drive")).lerp(new Color(colour("near")), clamp(3 * share, 0, 1));
  return warm.lerp(new Color(colour("past")), clamp(share - 1, 0, 0.6));
}

export class Robot extends Group {
  readonly bodies: Bodies;
  /** Where each joint's number goes. */
  readonly marks: Object3D[];
  private readonly meshes: Mesh<BufferGeometry, MeshPhongMaterial>[];

  constructor(private readonly scene: Scene) {
    super();
    this.bodies = new Bodies(scene.rest);
    this.marks = scene.labels.map(() => new Object3D());
    this.add(...this.bodies.all, ...this.marks);
    this.meshes = scene.parts.map((part) => this.mesh(part));
  }

  show(poses: Values): void {
    this.bodies.show(poses);
    const [from, to] = [new Vector3(), new Vector3()];
    const locate = (anchors: Anchor[]) =>
      this.bodies.locate(item(anchors, 0), from) && this.bodies.locate(item(anchors, 1), to);
    this.scene.parts.forEach(({ shape, anchors, radius, length }, index) => {
      if (shape !== "tube") return;
      const mesh = item(this.meshes, index);
      mesh.visible = locate(anchors) && !from.equals(to);
      mesh.position.copy(from);
      mesh.scale.set(radius, Math.min(to.sub(from).length(), length || Infinity), radius);
      mesh.quaternion.setFromUnitVectors(yAxis, to.normalize());
    });
    this.scene.labels.forEach((anchors, joint) => {
      const mark = item(this.marks, joint);
      mark.visible = locate(anchors);
      mark.position.lerpVectors(from, to, 0.3);
    });
  }

  /** Colours each joint's parts by how near it is to a limit. A `stale` robot is all grey. */
  paint(nearness: number[], stale: boolean): void {
    this.scene.parts.forEach(({ finish, joint }, index) => {
      const { color } = item(this.meshes, index).material;
      if (stale && finish !== "base") color.set(colour("steel"));
      else color.set(finish === "drive" ? limitColour(nearness[joint] ?? 0) : colour(finish));
    });
  }

  /** Points that outline these parts, where they are now. */
  outline(parts: Part[]): Vector3[] {
    return parts.flatMap(({ shape, anchors, radius, length }) =>
      anchors.flatMap((anchor) => {
        const point = new Vector3();
        if (!this.bodies.locate(anchor, point)) return [];
        const reach = new Vector3(radius, radius, shape === "slab" ? length / 2 : radius);
        return [point.clone().add(reach), point.sub(reach)];
      }),
    );
  }

  private mesh(part: Part): Mesh<BufferGeometry, MeshPhongMaterial> {
    const { shape, anchors, radius } = part;
    const geometry = shape === "slab" ? slab(part) : shape === "ball" ? unitBall : unitTube;
    const mesh = new Mesh(geometry, satin(shape === "slab" ? { specular: 0x0c0c0c } : {}));
    mesh.castShadow = true;
    mesh.receiveShadow = part.finish === "base";
    if (shape === "ball") {
      mesh.position.fromArray(item(anchors, 0).at);
      mesh.scale.setScalar(radius);
    }
    (shape === "tube" ? this : item(this.bodies.all, item(anchors, 0).body)).add(mesh);
    return mesh;
  }
}
