// What stands round the robot: the floor, axes, its path and its workspace.
import {
  BufferGeometry,
  CircleGeometry,
  ConeGeometry,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  ShadowMaterial,
  Vector3,
} from "three";
import type { Workspace } from "../data";
import { element } from "../dom";
import { satin, themed } from "./materials";
import type { Stage } from "./stage";

/** Grid lines that fade out towards `radius`. */
function grid(centre: Vector3, radius: number, step: number): LineSegments {
  const positions: number[] = [];
  const colours: number[] = [];
  const add = (x: number, z: number) => {
    positions.push(x, centre.y, z);
    colours.push(1, 1, 1, Math.max(0, 1 - (Math.hypot(x - centre.x, z - centre.z) / radius) ** 2));
  };
  const count = Math.ceil(radius / step);
  for (let i = -count; i <= count; i++) {
    for (let k = -count; k <= count; k++) {
      const x = (i + Math.round(centre.x / step)) * step;
      const z = (k + Math.round(centre.z / step)) * step;
      add(x, z);
      add(x + step, z);
      add(x, z);
      add(x, z + step);
    }
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colours, 4));
  const material = new LineBasicMaterial({ vertexColors: true, transparent: true });
  return new LineSegments(geometry, themed(material, "floor"));
}

/** Adds a floor for the model's `points`, under its `feet`. Returns the grid's step, scaled. */
export function addFloor(stage: Stage, points: Vector3[], feet: Vector3[], scale: number): number {
  const bounds = stage.boundsOf(points);
  const radius = 0.62 * bounds.getSize(new Vector3()).length();
  const centre = bounds.getCenter(new Vector3()).setY(stage.boundsOf(feet).min.y - radius / 1000);
  const decade = 10 ** Math.floor(Math.log10((radius * scale) / 6));
  const step = decade * ([5, 2].find((k) => k * decade <= (radius * scale) / 6) ?? 1);

  const disc = new CircleGeometry(2 * radius).rotateX(-Math.PI / 2);
  const shade = new Mesh(disc, new ShadowMaterial({ opacity: 0.13, depthWrite: false }));
  shade.position.copy(centre);
  shade.receiveShadow = true;
  stage.world.add(shade, grid(centre, radius, step / scale));

  const { sun } = stage;
  sun.target.position.copy(centre);
  sun.position.set(0.5, 4, 0.9).multiplyScalar(radius).add(centre);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  Object.assign(sun.shadow, { radius: 5, normalBias: radius / 200 });
  const sides = { left: -radius, right: radius, top: radius, bottom: -radius };
  Object.assign(sun.shadow.camera, sides, { near: radius, far: 8 * radius });
  return step;
}

/** Arrows along x, y and z, which show through the robot. With a stage they get their letters. */
export function triad(length: number, stage?: Stage): Group {
  const group = new Group();
  ["x", "y", "z"].forEach((name, index) => {
    const material = new MeshBasicMaterial({ depthTest: false, transparent: true });
    themed(material, `axis-${name}`);
    const shaft = new CylinderGeometry(0.016, 0.016, 0.8, 8).translate(0, 0.4, 0);
    const head = new ConeGeometry(0.06, 0.22, 12).translate(0, 0.89, 0);
    const tip = new Group().translateY(1.18);
    const arrow = new Group().add(new Mesh(shaft, material), new Mesh(head, material), tip);
    arrow.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3().setComponent(index, 1));
    stage?.pin(element("span", `letter ${name}`, name), tip);
    group.add(arrow);
  });
  group.scale.setScalar(length);
  return group;
}

/** A line through the points, broken where one is missing. */
export function path(points: (Vector3 | null)[]): Object3D {
  const ends = points.flatMap((point, index) => {
    const before = points[index - 1];
    return before && point ? [before, point] : [];
  });
  const material = new LineBasicMaterial({ depthTest: false, transparent: true, opacity: 0.8 });
  return new LineSegments(new BufferGeometry().setFromPoints(ends), themed(material, "path"));
}

export function regionPoints({ vertices }: Workspace): Vector3[] {
  return Array.from({ length: vertices.length / 3 }, (_, i) =>
    new Vector3().fromArray(vertices, 3 * i),
  );
}

export function region({ vertices, triangles, edges }: Workspace, opacity: number): Object3D {
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new Float32BufferAttribute(vertices, 3));
  if (triangles.length === 0) {
    return new LineSegments(
      geometry.setIndex(edges.flat()),
      themed(new LineBasicMaterial(), "region"),
    );
  }
  geometry.setIndex(triangles.flat()).computeVertexNormals();
  const glassy = { opacity, transparent: true, depthWrite: false };
  const material = satin(opacity < 1 ? glassy : { side: DoubleSide });
  return new Mesh(geometry, themed(material, "region"));
}
