import { type Color, MeshPhongMaterial, type MeshPhongMaterialParameters } from "three";
import { colour, onThemeChange } from "../theme";

/** Gives a material one of the theme's colours, from now on. */
export function themed<Material extends { color: Color }>(material: Material, name: string) {
  const paint = () => material.color.set(colour(name));
  paint();
  onThemeChange(paint);
  return material;
}

export function satin(options: MeshPhongMaterialParameters = {}): MeshPhongMaterial {
  return new MeshPhongMaterial({ specular: 0x333333, shininess: 45, ...options });
}
