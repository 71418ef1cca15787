// Shading, and the picture's bytes.

import { reflect } from "./optics.ts";
import { direction, dot, normalize, ONE, scale, type Vector, vadd, vmul, vneg } from "./q16.ts";
import { cameraRays, type Face, lights, referenceScene, sky, skyLight } from "./scene.ts";
import { cast, occluded, position, type Ray, spawn } from "./shapes.ts";

function trace(
  scene: Face[],
  reflectivity: bigint,
  ray: Ray,
  weight: Vector,
  bounces: bigint,
): Vector {
  const nearest = cast(scene, ray);
  if (!nearest) return vmul(weight, sky(ray.d));
  const [hit, face] = nearest;
  const point = position(ray, hit);
  const outside = direction(face.normal);
  const n = hit.frontFace ? outside : vneg(outside);
  const diffuse = scale(face.colour, ONE - reflectivity);
  let total = vmul(weight, vmul(diffuse, skyLight(n)));

  for (const { toward, distance, beam } of lights(point)) {
    const cosine = dot(toward, n);
    if (cosine > 0n && !occluded(scene, spawn(point, hit, face, toward, distance))) {
      total = vadd(total, vmul(vmul(weight, diffuse), scale(beam, cosine)));
    }
  }

  if (reflectivity === 0n) return total;
  const r = normalize(reflect(ray.d, n));
  const share = scale(weight, reflectivity);
  if (bounces === 0n || share.every((channel) => channel < 256n)) {
    return vadd(total, vmul(share, sky(r)));
  }
  return vadd(total, trace(scene, reflectivity, spawn(point, hit, face, r), share, bounces - 1n));
}

/** For each byte from 1 to 255, the least channel value that has it or a greater one. */
function srgbThresholds(): bigint[] {
  const reaches = (v: bigint, b: bigint): boolean =>
    b <= 10n
      ? (2n * v + 1n) * 65892n > (2n * b - 1n) * 1310720n
      : (2n * v + 1n) ** 5n * 10761n ** 12n > (40n * b + 541n) ** 12n * 131072n ** 5n;
  const thresholds: bigint[] = [];
  for (let b = 1n, v = 0n; b <= 255n; b++) {
    while (!reaches(v, b)) v++;
    thresholds.push(v);
  }
  return thresholds;
}

export function render(
  width: bigint,
  height: bigint,
  reflectivity: bigint,
  bounces: bigint,
): Uint8Array {
  const scene = referenceScene();
  const thresholds = srgbThresholds();
  const channels = [...cameraRays(width, height)].flatMap((ray) =>
    trace(scene, reflectivity, ray, [ONE, ONE, ONE], bounces),
  );
  return Uint8Array.from(channels, (v) => thresholds.filter((threshold) => threshold <= v).length);
}
