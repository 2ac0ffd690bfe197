/**
 * What the rest of the engine knows about shapes. There are three families: convex solids, which are described by a
 * support function; surfaces of triangles; and the half-space. Shapes are immutable and belong to no world.
 */

import { markAsOwn } from '../../input/error';
import { Bounds } from '../../math/bounds';
import type { IntList } from '../../math/int-list';
import type { Pose } from '../../math/pose';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import type { ConvexCast } from '../casts/convex-cast';
import type { Ray } from '../casts/ray';
import type { Passage } from '../casts/ray-solid';
import type { ShapeCast } from '../casts/shape-cast';
import type { ImpactSearch } from '../casts/time-of-impact';
import type { Separation } from '../distance/separation';
import type { ShapeHit } from '../distance/shape-hit';
import type { Clearances } from '../narrowphase/clearance';
import type { Face } from '../narrowphase/face';
import type { Ground } from '../narrowphase/ground';
import type { ContactPatches, SurfaceMemo } from '../narrowphase/manifold';
import type { PairRoutine } from '../narrowphase/pairs';
import type { Polytope } from './polytope';
import type { Profile } from './profile';
import type { SurfaceTree } from './surface/tree-search';
import type { Triangle } from './triangle';

/** The name of the function that makes a shape of this kind. */
export type ShapeType =
  'sphere' | 'capsule' | 'box' | 'convexHull' | 'cylinder' | 'cone' | 'triangleMesh' | 'heightfield' | 'plane';

/** The number that pair routines dispatch on. Their order means nothing. */
export enum ShapeKind {
  Sphere,
  Capsule,
  Box,
  Hull,
  Cylinder,
  Cone,
  TaperedCapsule,
  TaperedCylinder,
  /** One triangle of a surface. Never a collider's shape. */
  Triangle,
  Mesh,
  Heightfield,
  Plane,
}

/** Which routines measure other shapes against a shape. */
export enum Family {
  Convex,
  Surface,
  HalfSpace,
}

/** The kinds of a collider's shape. */
export type ColliderKind = Exclude<ShapeKind, ShapeKind.Triangle>;

export type ConvexKind = Exclude<ColliderKind, ShapeKind.Mesh | ShapeKind.Heightfield | ShapeKind.Plane>;

/** Collision geometry. A shape is immutable, and serves any number of colliders and worlds. */
export abstract class Shape {
  /** Which kind of shape this is. */
  abstract readonly type: ShapeType;
  /** The volume in m³; 0 for meshes, heightfields and planes. */
  readonly volume: number;
  /** @internal */
  abstract readonly kind: ShapeKind;
  /** @internal */
  readonly family: Family;
  /** @internal In the shape's own space. Always finite: a plane's reach to the limit on coordinates. */
  readonly bounds = new Bounds();

  static {
    markAsOwn(Shape);
  }

  /** @internal */
  constructor(family: Family, volume = 0) {
    this.family = family;
    this.volume = volume;
  }

  /** @internal Bounds that hold the shape at `pose`. */
  getBounds(pose: Pose, out: Bounds): Bounds {
    return out.transform(this.bounds, pose);
  }
}

/** A shape with an inside: a convex shape or a plane. */
export interface SolidShape extends Shape {
  /** Cuts `out`, which starts as the whole line, down to the part inside. Returns false if nothing is left. */
  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean;
}

/** A convex solid: a core (such as a point, a segment, a polytope or a cylinder) swollen by `rounding`. */
export abstract class ConvexShape extends Shape implements SolidShape {
  /** Metres. The radius of a sphere or capsule (the lesser, if it tapers), and 0 for the rest. */
  readonly rounding: number;
  /** The centre of the volume, in the shape's own space. */
  readonly centroid = new Vec3();
  /** m². The inertia tensor about the centroid, for a mass of 1 kg. */
  readonly unitInertia = new SymmetricMatrix();
  /** Metres. The radius of the largest ball about the centroid that fits inside the shape. */
  readonly innerRadius: number;
  /** Metres. The radius of the smallest ball about the centroid that holds the core. */
  readonly coreRadius: number;
  /** Metres. The greatest radius of a round shape, and 0 for a polytope. */
  readonly curveRadius: number;
  /** A collider's shape has one of these two: the faces and edges of a box or a hull, or the outline of a round shape. */
  readonly polytope: Polytope | null = null;
  readonly profile: Profile | null = null;
  /** Its own contact routine, for the pairs that `pairs.ts` leaves to it. So the routine ships only with the shape. */
  declare readonly collide?: PairRoutine;

  constructor({ volume = 0, rounding = 0, innerRadius = 0, coreRadius = 0, curveRadius = 0 } = {}) {
    super(Family.Convex, volume);
    // A read that sees more than four classes boxes a raw double anew. Fields that start as null keep one box for good.
    Object.assign(this, { rounding: null, innerRadius: null, coreRadius: null, curveRadius: null });
    this.rounding = rounding;
    this.innerRadius = innerRadius;
    this.coreRadius = coreRadius;
    this.curveRadius = Math.max(curveRadius, rounding);
  }

  /** Writes to `out` the point of the core that lies furthest along `direction`, which may have any length. */
  abstract support(direction: Vec3, out: Vec3): Vec3;

  /** Writes to `out` the face of the core that is turned most toward the unit vector `direction`. */
  abstract getFace(out: Face, direction: Vec3): Face;

  abstract cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean;

  /** Writes to `out` the normal of the flat face with this id, or returns false if the shape has none. */
  getFaceNormal(id: number, out: Vec3): boolean {
    const { polytope } = this;
    if (polytope === null || id >= polytope.faceCount) return false;
    out.load(polytope.planes, 4 * id);
    return true;
  }

  /**
   * Measures the point `out.pointB` against the core, and writes the rest of `out`. Returns false, with `out.distance`
   * kept, to leave it to GJK. Inside a round core a closed form is the only exact way: from a point near the axis, every
   * way out through the side is about as short, and a search stalls.
   */
  measurePoint(_out: Separation): boolean {
    return false;
  }
}

let surfaceCount = 0;

/**
 * A shape of many parts: a mesh or a heightfield, whose parts are triangles. All coordinates are in the shape's own space,
 * unless a pose is given. It brings its own routines, so that they ship only with it.
 */
export abstract class SurfaceShape extends Shape {
  /** Whether the back of a triangle collides as its front does. */
  readonly doubleSided: boolean = false;
  /** Tells it from every other surface, in a cache that must not keep it alive. */
  readonly serial = ++surfaceCount;
  /** Its part of `timeOfImpact`. */
  abstract readonly impactSearch: ImpactSearch;

  constructor() {
    super(Family.Surface);
  }

  /** Its part of `collide`. */
  abstract collide(pose: Pose, rider: ConvexShape, riderPose: Pose, out: ContactPatches): void;

  /** Adds to `ground` the parts that are near its rider. */
  abstract gather(pose: Pose, riderPose: Pose, memo: SurfaceMemo, ground: Ground): void;

  abstract createClearances(allowedDepth: number): Clearances;

  /** Its parts of `castRay`, `castShape`, `closestPointWithin` and `shapesOverlap`. */
  abstract castRay(ray: Ray, out: ShapeHit): boolean;
  abstract castShape(path: ConvexCast, cast: ShapeCast, out: ShapeHit): boolean;
  abstract findClosest(point: Vec3, range: { readonly reach: number }, out: ShapeHit): boolean;
  abstract overlaps(shape: ConvexShape, pose: Pose): boolean;

  /**
   * Appends to `out` the triangles whose bounds overlap `bounds`, or very nearly, in an order that depends on nothing
   * else. It gives up and returns false if it would have to look at more than `most`, as it then would for any larger box.
   */
  abstract findTriangles(bounds: Bounds, out: IntList, most?: number): boolean;

  abstract getTree(): SurfaceTree;

  abstract getTriangle(index: number, out: Triangle): Triangle;

  /** Writes only `a`, `b` and `c`. */
  abstract getCorners(index: number, out: Triangle): Triangle;

  /** The `EdgeFlag` bits of a triangle. Never 0. */
  abstract getEdgeFlags(index: number): number;

  /** Whether a point is inside a closed part of the surface. Only triggers ask: to all else a surface has no inside. */
  encloses(_point: Vec3): boolean {
    return false;
  }
}

export const isConvex = (shape: Shape): shape is ConvexShape => shape.family === Family.Convex;

export const isSurface = (shape: Shape): shape is SurfaceShape => shape.family === Family.Surface;

/** Whether the core is the segment of the Y axis that reaches `coreRadius` each way, which for a sphere is a point. */
export const hasSegmentCore = ({ kind }: Shape): boolean => kind === ShapeKind.Sphere || kind === ShapeKind.Capsule;
