/**
 * How one collider of a body hides the surface of another from a fluid. What lies inside it or flush against it feels
 * nothing. What faces it across a narrow gap feels a share that grows with the gap, so a hull whose planks do not quite
 * meet drags as one whose planks do. Where two surfaces coincide and face the same way, the one that outranks is kept.
 */

import { findPassage, Passage } from '../../collision/casts/ray-solid';
import type { ConvexShape } from '../../collision/shapes/shape';
import { outranks, type Part } from '../../dynamics/bodies/union/part';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { HalfSpace } from './half-space';
import { Panel, Rule } from './panel';

/** A gap is narrow if it is less than this share of the bounding radius of the smaller of the two shapes. */
export const NARROW_GAP_SHARE = 0.15;

/** Surfaces coincide if they are within this share of the sum of the shapes' bounding radii. */
const COINCIDENT_SHARE = 1e-6;

/** A piece of a panel that is less than this share of it comes from rounding. */
const SLIVER_SHARE = 1e-5;

export const radiusOf = (shape: ConvexShape): number => shape.coreRadius + shape.rounding;

const passage = new Passage();
const origin = new Vec3();
const direction = new Vec3();
const side = new HalfSpace();

/** Planes that bound a shape, as x, y, z, d. A round shape is taken as the 26-sided solid around it. */
function listPlanes(shape: ConvexShape): Float64Array {
  if (shape.polytope) return shape.polytope.planes;
  const planes: number[] = [];
  for (let i = 0; i < 27; i++) {
    if (direction.set((i % 3) - 1, (((i / 3) | 0) % 3) - 1, ((i / 9) | 0) - 1).isZero()) continue;
    const { x, y, z } = direction.normalize(direction);
    planes.push(x, y, z, shape.support(direction, origin).dot(direction) + shape.rounding);
  }
  return new Float64Array(planes);
}

/** Whether no corner of a polygon is further into the half-space than `margin`. */
function isOutside(corners: Float64Array, { normal, offset }: HalfSpace, margin: number): boolean {
  for (let at = 0; at < corners.length; at += 3)
    if (origin.load(corners, at).dot(normal) < offset - margin) return false;
  return true;
}

function clipPanel(corners: Float64Array, halfSpace: HalfSpace): Float64Array {
  const out = new Float64Array(corners.length + 3);
  return out.subarray(0, halfSpace.clip(corners, out));
}

export class Cover {
  /** The covered shape's, in the space of the one that covers it. */
  private readonly pose = new Pose();
  /** Metres out from the covered surface, between which the other shape counts. */
  private readonly near: number;
  private readonly far: number;

  constructor(
    covered: Part,
    readonly part: Part,
  ) {
    const [one, other] = [radiusOf(covered.shape), radiusOf(part.shape)];
    this.pose.relative(part.pose, covered.pose);
    this.near = (outranks(part, covered) ? -1 : 1) * COINCIDENT_SHARE * (one + other);
    this.far = NARROW_GAP_SHARE * Math.min(one, other);
  }

  /** From 0 to 1, for a point of the covered surface and its normal. */
  getExposure(point: Vec3, normal: Vec3): number {
    this.pose.toWorld(point, origin);
    direction.rotate(this.pose.rotation, normal);
    const isHit = findPassage(this.part.shape, origin, direction, passage) && passage.enter <= passage.exit;
    if (!isHit || passage.exit <= this.near) return 1;
    return passage.enter <= Math.abs(this.near) ? 0 : Math.min(passage.enter / this.far, 1);
  }

  /** What is left of some of the covered shape's panels. */
  cut(panels: Panel[]): Panel[] {
    const planes = listPlanes(this.part.shape);
    return panels.flatMap((panel) => this.cutPanel(panel, planes));
  }

  /** Where a surface with this normal is behind one of the other shape's planes, or would be across a narrow gap. */
  private getSide(planes: Float64Array, at: number, normal: Vec3): HalfSpace {
    side.normal.load(planes, at);
    side.offset = planes[at + 3];
    const slope = side.toLocal(side, this.pose).normal.dot(normal);
    side.offset -= Math.min(slope * this.near, slope * this.far);
    return side;
  }

  /** Splits the panel into the part that lies in or just behind the other shape, and convex parts around that. */
  private cutPanel(panel: Panel, planes: Float64Array): Panel[] {
    const { normal, tangent, exposure } = panel;
    // Most panels are wholly to one side of it, or only touch it along an edge.
    const margin = Math.abs(this.near) / 2;
    for (let at = 0; at < planes.length; at += 4)
      if (isOutside(panel.corners, this.getSide(planes, at, normal), margin)) return [panel];
    const outside: Float64Array[] = [];
    let inside = panel.corners;
    for (let at = 0; at < planes.length; at += 4) {
      if (isOutside(inside, this.getSide(planes, at, normal).flip(), 0)) continue;
      outside.push(clipPanel(inside, side));
      inside = clipPanel(inside, side.flip());
      if (inside.length === 0) return [panel];
    }
    const sliver = SLIVER_SHARE * panel.rule[Rule.Area];
    const { rule } = new Panel(inside, normal, tangent, 0);
    const share = rule[Rule.Area] > sliver ? this.getExposure(new Vec3().load(rule, Rule.Center), normal) : 1;
    if (share === 1) return [panel];
    const pieces = outside.filter(({ length }) => length > 0).map((each) => new Panel(each, normal, tangent, exposure));
    if (share > 0) pieces.push(new Panel(inside, normal, tangent, share * exposure));
    return pieces.filter((piece) => piece.rule[Rule.Area] > sliver);
  }
}
