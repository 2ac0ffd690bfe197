/**
 * The outer surface of a body, which is what a fluid presses on. It follows from the colliders alone, so it is only a
 * cache, outside the world's memory. After an edit, only the colliders near the change are cut again.
 */

import type { ConvexShape } from '../../collision/shapes/shape';
import { outranks, type Part } from '../../dynamics/bodies/union/part';
import type { Simulation } from '../../dynamics/simulation';
import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { findPrincipalAxes } from '../../math/principal-axes';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Cover, NARROW_GAP_SHARE, radiusOf } from './cover';
import { fluidShape, getFluidParts } from './fluid-union';
import { forEachPair } from './near-pairs';
import { listFaces, type Panel } from './panel';

/** The surface of one collider. */
export interface Facing {
  /** What is exposed of a polytope. A round shape has none. */
  readonly panels: readonly Panel[];
  /** The colliders that may hide some of it. */
  readonly covers: readonly Cover[];
  /** Of its whole shape. */
  readonly size: Dimensions;
}

/** Metres. A body's three dimensions from the greatest to the least, such as a fin's span, its chord and its thickness. */
interface Dimensions {
  readonly length: number;
  readonly width: number;
  readonly thickness: number;
  /** The unit vectors along which it is longest and thinnest, in the space of its only shape or else its own. */
  readonly longAxis: Vec3;
  readonly thinAxis: Vec3;
}

export interface Skin extends Dimensions {
  /** One for each of the body's fluid parts, or for its only collider. */
  readonly facings: readonly Facing[];
}

/** By the shape of a body's only collider, or by the list of its parts. */
const skins = new WeakMap<ConvexShape | readonly Part[], Skin>();
const facingsByPart = new WeakMap<Part, Facing>();

const direction = new Vec3();
const point = new Vec3();

/** `shape` is that of any one of the body's colliders, and `parts` are from `getFluidParts`. */
export function getSkin(shape: ConvexShape, parts: readonly Part[]): Skin {
  const key = parts.length > 1 ? parts : shape;
  let skin = skins.get(key);
  if (skin) return skin;
  if (parts.length > 1) {
    const largest = parts.reduce((best, part) => (outranks(part, best) ? part : best));
    skin = { facings: findFacings(parts), ...measure(parts, largest) };
  } else {
    const whole = { shape, pose: new Pose() };
    const panels = shape.polytope ? listFaces(shape.polytope) : [];
    const size = measure([whole], whole);
    skin = { facings: [{ panels, covers: [], size }], ...size };
  }
  skins.set(key, skin);
  return skin;
}

/** The same for a body, which may have no collider that a fluid meets. */
export function findSkin(simulation: Simulation, body: number): Skin | null {
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    const shape = fluidShape(simulation, each);
    if (shape) return getSkin(shape, getFluidParts(simulation, body));
  }
  return null;
}

function findFacings(parts: readonly Part[]): Facing[] {
  const entries = parts.map((part, index) => {
    const bounds = new Bounds().copy(part.bounds).inflate(NARROW_GAP_SHARE * radiusOf(part.shape));
    return { bounds, index, neighbours: [] as number[] };
  });
  forEachPair(entries.slice(), (a, b) => {
    a.neighbours.push(b.index);
    b.neighbours.push(a.index);
  });
  return parts.map((part, index) => {
    const neighbours = entries[index].neighbours.sort((a, b) => a - b).map((each) => parts[each]);
    const known = facingsByPart.get(part);
    if (known?.covers.length === neighbours.length && known.covers.every((cover, i) => cover.part === neighbours[i]))
      return known;
    const covers = neighbours.map((neighbour) => new Cover(part, neighbour));
    const [whole] = getSkin(part.shape, []).facings;
    let panels = whole.panels as Panel[];
    for (let i = 0; i < covers.length && panels.length > 0; i++) panels = covers[i].cut(panels);
    const facing = { panels, covers, size: whole.size };
    facingsByPart.set(part, facing);
    return facing;
  });
}

type PlacedShape = Pick<Part, 'shape' | 'pose'>;

/** Metres that some shapes reach from the origin along a unit vector. */
function measureReach(shapes: readonly PlacedShape[], along: Vec3): number {
  let reach = -Infinity;
  for (const { shape, pose } of shapes) {
    shape.support(direction.unrotate(pose.rotation, along), point);
    reach = Math.max(reach, pose.toWorld(point, point).dot(along) + shape.rounding);
  }
  return reach;
}

/** Along the principal axes of the largest shape, so that it does not matter how the whole is turned on its body. */
function measure(shapes: readonly PlacedShape[], largest: PlacedShape): Dimensions {
  const axes = new Quat();
  findPrincipalAxes(largest.shape.unitInertia, axes, point);
  axes.multiply(largest.pose.rotation, axes);
  const [least, middle, most] = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)]
    .map((axis) => axis.rotate(axes, axis))
    .map((axis) => ({ axis, size: measureReach(shapes, axis) + measureReach(shapes, new Vec3().negate(axis)) }))
    .sort((a, b) => a.size - b.size);
  return { length: most.size, width: middle.size, thickness: least.size, longAxis: most.axis, thinAxis: least.axis };
}
