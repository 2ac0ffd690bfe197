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
import type { Passage } from '../casts/ray-solid';
import type { Separation } from '../distance/separation';
import type { Face } from '../narrowphase/face';
import type { PairRoutine } from '../narrowphase/pairs';
import type { Polytope } from './polytope';
import type { SurfaceTree } from './surface/tree-search';
import type { Triangle } from './triangle';

/** The name of the function that makes a shape of this kind. */
export type ShapeType =
  'sphere' | 'capsule' | 'box' | 'convexHull' | 'cylinder' | 'cone' | 'triangleMesh' | 'heightfield' | 'plane';

/** The number that pair routines dispatch on. The convex kinds come first. */
export enum ShapeKind {
  Sphere,
  Capsule,
  Box,
  Hull,
  Cylinder,
  Cone,
  /** One triangle of a surface. Never a collider's shape. */
  Triangle,
  Mesh,
  Heightfield,
  Plane,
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
  /** @internal In the shape's own space. Always finite: a plane's reach to the limit on coordinates. */
  readonly bounds = new Bounds();

  static {
    markAsOwn(Shape);
  }

  /** @internal */
  constructor(volume = 0) {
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

/** A convex solid: a core (a point, a segment, a polytope, a cylinder or a cone) swollen by `rounding`. */
export abstract class ConvexShape extends Shape implements SolidShape {
  /** Metres. The radius of a sphere or capsule, and 0 for the rest. */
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
  /** The faces and edges of a box, a hull or a triangle. */
  readonly polytope: Polytope | null = null;
  /** Its own contact routine, for the pairs that `pairs.ts` leaves to it. So the routine ships only with the shape. */
  declare readonly collide?: PairRoutine;

  constructor({ volume = 0, rounding = 0, innerRadius = 0, coreRadius = 0, curveRadius = 0 } = {}) {
    super(volume);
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

/** A surface of triangles: a mesh or a heightfield. All coordinates are in the shape's own space. */
export abstract class SurfaceShape extends Shape {
  /** Whether the back of a triangle collides as its front does. */
  readonly doubleSided: boolean = false;
  /** Tells it from every other surface, in a cache that must not keep it alive. */
  readonly serial = ++surfaceCount;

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

export const isConvex = (shape: Shape): shape is ConvexShape => shape.kind <= ShapeKind.Triangle;

export const isSurface = (shape: Shape): shape is SurfaceShape =>
  shape.kind === ShapeKind.Mesh || shape.kind === ShapeKind.Heightfield;
