import { refuse } from '../../input/error';
import { checkOptions } from '../../input/options';
import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { behindPlanes, type Passage } from '../casts/ray-solid';
import type { Face } from '../narrowphase/face';
import { collidePolytopes } from '../narrowphase/polytope-pair';
import { clipShoulders } from '../narrowphase/shoulders';
import { buildHull } from './hull/build-hull';
import { measurePolytope } from './hull/measure';
import { addNeighbours } from './hull/neighbours';
import { findRestingFace } from './hull/resting-face';
import { MAX_SCANNED_VERTICES, scanVertices, VertexGraph } from './hull/support';
import { boundPoints, type PointList, readPoints } from './points';
import type { Polytope, PolytopeData } from './polytope';
import { ConvexShape, type Shape, ShapeKind } from './shape';

/** What {@link convexHull} takes. */
export interface ConvexHullOptions {
  /** Metres. Flat x, y, z numbers or a list of vectors, in any order. Duplicates and inner points are ignored. */
  points: PointList;
}

const OPTIONS = new Set(['points']);

/**
 * The smallest convex solid around the points, which stay where they are given. A hull of more than 256 vertices is
 * simplified to the 256 that stick out furthest. Points that lie in one plane make a plate 1 mm thick.
 */
export function convexHull(options: ConvexHullOptions): Shape {
  checkOptions(options, 'convexHull', OPTIONS);
  const name = 'convexHull points';
  const coordinates = readPoints(options.points, name);
  if (coordinates.length === 0)
    refuse(name, options.points, 'at least four points that enclose a volume, or three for a plate');
  return new HullShape(buildHull(coordinates, name));
}

const corner = new Vec3();

export class HullShape extends ConvexShape {
  readonly type = 'convexHull';
  readonly kind = ShapeKind.Hull;
  declare readonly polytope: Polytope;
  override readonly collide = collidePolytopes;
  private readonly graph: VertexGraph | null;

  /** `polytope` defines the shape completely. */
  constructor(polytope: PolytopeData) {
    const measures = measurePolytope(polytope);
    super(measures);
    this.polytope = addNeighbours(polytope);
    this.graph = polytope.vertexCount > MAX_SCANNED_VERTICES ? new VertexGraph(this.polytope) : null;
    this.centroid.copy(measures.centroid);
    this.unitInertia.scale(measures.unitInertia, 1);
    this.bounds.copy(boundPoints(polytope.vertices));
  }

  support(direction: Vec3, out: Vec3): Vec3 {
    const { vertices } = this.polytope;
    return out.load(vertices, this.graph === null ? scanVertices(vertices, direction) : this.graph.climb(direction));
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    const { vertices } = this.polytope;
    out.clear();
    for (let i = 0; i < vertices.length; i += 3)
      out.includePoint(corner.rotate(pose.rotation, corner.load(vertices, i)));
    out.min.add(out.min, pose.position);
    out.max.add(out.max, pose.position);
    return out;
  }

  getFace(out: Face, direction: Vec3): Face {
    const { polytope } = this;
    const vertex = (scanVertices(polytope.vertices, direction) / 3) | 0;
    out.clip = clipShoulders;
    return out.setPolygon(polytope, findRestingFace(polytope, vertex, direction));
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return behindPlanes(this.polytope.planes, origin, direction, out);
  }
}
