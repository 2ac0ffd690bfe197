/**
 * Elements for the part of a sphere, capsule, cylinder or cone that lies in a half-space. Each is a stack of rings about
 * its axis. Gauss's rule is laid over just the rings that reach the half-space, and over just the arc of each that is in
 * it. So the normals are the true ones, a log has no favourite side, and the shallowest draft is sampled as well as any.
 */

import type { Profile, ProfileEnd } from '../../collision/shapes/profile';
import { type ConvexShape, ShapeKind } from '../../collision/shapes/shape';
import { acos, cos, sin } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import type { Cover } from './cover';
import type { Elements } from './elements';
import type { HalfSpace } from './half-space';

/** The three-point Gauss–Legendre rule on 0 to 1, as node and weight. */
const SINGLE_RULE = new Float64Array([0.1127016653792583, 5 / 18, 0.5, 8 / 18, 0.8872983346207417, 5 / 18]);

/** The same on each half, for a surface that other colliders hide in part. */
const DOUBLE_RULE = new Float64Array(12).map((_, i) => (SINGLE_RULE[i % 6] + (i >= 6 && i % 2 === 0 ? 1 : 0)) / 2);

/** The cosine and the sine of each node, on half a turn. */
const turnsOf = (rule: Float64Array) => rule.map((_, i) => (i % 2 ? sin : cos)(Math.PI * rule[i - (i % 2)]));
const SINGLE_TURNS = turnsOf(SINGLE_RULE);
const DOUBLE_TURNS = turnsOf(DOUBLE_RULE);

/** The sine of an angle that is only rounding. */
const LEAST_TILT = 1e-9;

const NO_COVERS: readonly Cover[] = [];

export class RoundSurface {
  private covers = NO_COVERS;
  private readonly axis = new Vec3();
  /** Square to the axis: the way out of the half-space, and a way that is square to the flow too. */
  private readonly across = new Vec3();
  private readonly abeam = new Vec3();
  private readonly sideways = new Vec3();
  /** A point at x along `across` and y along `axis` is in the half-space if tilt · x + rise · y ≤ depth. */
  private readonly cut = { tilt: 0.5, rise: 0.5, depth: 0.5 };
  /** A straight line of the outline, which runs from the bottom of the shape to its top. */
  private readonly line = { radius: 0.5, y: 0.5, endRadius: 0.5, endY: 0.5 };
  /** Its normal is `outward` from the axis and `upward` along it, and it has `area` for each radian. */
  private readonly ring = { radius: 0.5, y: 0.5, outward: 0.5, upward: 0.5, area: 0.5 };

  constructor(private readonly elements: Elements) {}

  /** `fluid` and `flow`, the shape's velocity through it, are in the shape's space. */
  add(shape: ConvexShape, covers: readonly Cover[], fluid: HalfSpace, flow: Vec3): void {
    this.covers = covers;
    this.orient(shape, fluid, flow);
    this.addProfile(shape.profile as Profile);
    this.covers = NO_COVERS;
  }

  private orient(shape: ConvexShape, { normal, offset }: HalfSpace, flow: Vec3): void {
    const { axis, across, abeam, cut } = this;
    axis.set(0, 1, 0);
    // Any axis serves for a ball.
    if (shape.kind === ShapeKind.Sphere && offset < shape.rounding) axis.copy(normal);
    else if (shape.kind === ShapeKind.Sphere && flow.lengthSquared() > 0) axis.normalize(flow);
    cut.rise = axis.dot(normal);
    cut.depth = offset;
    cut.tilt = across.addScaled(normal, axis, -cut.rise).length();
    if (cut.tilt > LEAST_TILT) across.scale(across, 1 / cut.tilt);
    else across.perpendicular(axis);
    if (abeam.cross(axis, flow).length() > LEAST_TILT * flow.length()) abeam.normalize(abeam);
    else abeam.copy(across);
  }

  private addProfile(profile: Profile): void {
    const { line } = this;
    const { bottom, top, isRounded } = profile;
    if (!isRounded) this.addDisc(bottom, -1);
    line.radius = bottom.rimRadius;
    line.y = bottom.rimY;
    line.endRadius = top.rimRadius;
    line.endY = top.rimY;
    if (line.endY > line.y) this.addLine();
    if (isRounded) {
      this.addDome(profile, -1);
      this.addDome(profile, 1);
    } else this.addDisc(top, 1);
  }

  /** The flat end at the top or, with a `side` of −1, at the bottom. */
  private addDisc({ radius, y }: ProfileEnd, side: number): void {
    const { line } = this;
    line.radius = side < 0 ? 0 : radius;
    line.endRadius = side < 0 ? radius : 0;
    line.y = line.endY = y;
    if (radius > 0) this.addLine();
  }

  private addLine(): void {
    const { ring, cut } = this;
    const { radius, y, endRadius, endY } = this.line;
    // How far the lowest points of the first ring and the last are out of the half-space.
    const first = cut.rise * y - cut.tilt * radius - cut.depth;
    const last = cut.rise * endY - cut.tilt * endRadius - cut.depth;
    if (first > 0 && last > 0) return;
    const from = first > 0 ? first / (first - last) : 0;
    const to = last > 0 ? first / (first - last) : 1;
    const length = Math.sqrt((endRadius - radius) * (endRadius - radius) + (endY - y) * (endY - y));
    const rule = this.covers.length > 0 ? DOUBLE_RULE : SINGLE_RULE;
    ring.outward = (endY - y) / length;
    ring.upward = (radius - endRadius) / length;
    for (let i = 0; i < rule.length; i += 2) {
      const share = from + (to - from) * rule[i];
      ring.radius = radius + share * (endRadius - radius);
      ring.y = y + share * (endY - y);
      ring.area = ring.radius * length * (to - from) * rule[i + 1];
      this.addRing();
    }
  }

  /** The part of a ball at the top or, with a `side` of −1, at the bottom. Equal heights have equal areas. */
  private addDome({ bottom, top, upward }: Profile, side: number): void {
    const { ring } = this;
    const { tilt, rise } = this.cut;
    const { radius, y: center } = side < 0 ? bottom : top;
    const depth = (this.cut.depth - rise * center) / radius;
    if (depth <= -1) return;
    // The heights, in radii, of the ends of the plane's circle on the whole ball.
    const halfSpan = tilt * Math.sqrt(Math.max(1 - depth * depth, 0));
    const from = Math.max(-rise <= depth ? -1 : rise * depth - halfSpan, side < 0 ? -1 : upward);
    const to = Math.min(rise <= depth ? 1 : rise * depth + halfSpan, side < 0 ? upward : 1);
    const rule = this.covers.length > 0 ? DOUBLE_RULE : SINGLE_RULE;
    for (let i = 0; i < rule.length && from < to; i += 2) {
      ring.upward = from + (to - from) * rule[i];
      ring.outward = Math.sqrt(1 - ring.upward * ring.upward);
      ring.radius = radius * ring.outward;
      ring.y = center + radius * ring.upward;
      ring.area = radius * radius * (to - from) * rule[i + 1];
      this.addRing();
    }
  }

  /** Two arcs, one to each side. On a whole ring they meet at the silhouette, where the pressure has a kink. */
  private addRing(): void {
    const { ring, cut, axis, sideways, covers, elements } = this;
    const { point, normal } = elements;
    const height = cut.rise * ring.y - cut.depth;
    const sway = cut.tilt * ring.radius;
    if (height > sway) return;
    const isWhole = height <= -sway;
    const arc = isWhole ? Math.PI : acos(height / sway);
    const start = isWhole ? this.abeam : this.across;
    sideways.cross(axis, start);
    const rule = covers.length > 0 ? DOUBLE_RULE : SINGLE_RULE;
    const turns = covers.length > 0 ? DOUBLE_TURNS : SINGLE_TURNS;
    for (let i = 0; i < rule.length; i += 2) {
      const cosine = isWhole ? turns[i] : cos(arc * rule[i]);
      const sine = isWhole ? turns[i + 1] : Math.sqrt(1 - cosine * cosine);
      for (let side = -1; side <= 1; side += 2) {
        const x = side * sine * sideways.x - cosine * start.x;
        const y = side * sine * sideways.y - cosine * start.y;
        const z = side * sine * sideways.z - cosine * start.z;
        point.x = ring.radius * x + ring.y * axis.x;
        point.y = ring.radius * y + ring.y * axis.y;
        point.z = ring.radius * z + ring.y * axis.z;
        normal.x = ring.outward * x + ring.upward * axis.x;
        normal.y = ring.outward * y + ring.upward * axis.y;
        normal.z = ring.outward * z + ring.upward * axis.z;
        elements.area = ring.area * arc * rule[i + 1];
        for (let k = 0; k < covers.length && elements.area > 0; k++)
          elements.area *= covers[k].getExposure(point, normal);
        if (elements.area > 0) elements.add();
      }
    }
  }
}
