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

/** A convex solid: a core (a point, a segment, a polytope, a cylinder or a cone) swollen by `rounding`. */
export abstract class ConvexShape extends Shape {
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
