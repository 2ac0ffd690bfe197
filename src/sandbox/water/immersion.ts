/** How one collider lies in one water. Under each collider, waves are taken as the plane that fits them best. */

import type { ConvexShape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getColliderPose } from '../../dynamics/bodies/poses';
import type { Remainder } from '../../dynamics/bodies/union/remainder';
import { readNumber } from '../../input/scalars';
import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { interruption } from '../../world/callbacks';
import type { WorldContext } from '../../world/context';
import { FieldRecord } from '../field/field-record';
import { holdsPoint } from '../field/region';
import { Displacement, measureDisplacement, WaterPlane } from './displacement';
import { trimDisplacement } from './trim';
import { WaterRecord, type WaterSurface } from './water-record';

/** Waves are sampled at this share of a collider's half-width: Gauss's two points, which average a cubic exactly. */
const SAMPLE_SHARE = Math.sqrt(1 / 3);

/** In a collider's radii. Further than this above or below the surface at its centre, no wave is steep enough to matter. */
const CLEAR_RADII = 2;

const regionPose = new Pose();
const regionBounds = new Bounds();
const point = new Vec3();

/** Its own fields hold all that must outlast a call to the user's `surface`. */
export class Immersion {
  /** Seconds. When to look at the surface. */
  declare time: number;
  /** About the body's centre of mass, in world axes. */
  readonly displacement = new Displacement();
  /** The collider's centroid in the world, with the height of the surface there for its y. */
  readonly spot = new Vec3();
  /** Metres, roughly, that the collider would have to rise to be dry. */
  declare draft: number;
  private readonly pose = new Pose();
  private readonly bounds = new Bounds();
  private readonly plane = new WaterPlane();

  constructor(
    private readonly context: WorldContext,
    private readonly table: Table,
    private readonly surfaces: readonly (WaterSurface | undefined)[],
  ) {
    this.time = this.draft = Number.NaN;
  }

  /** The height of still water, which cannot stand above the top of its region. */
  getLevel(water: number): number {
    const level = this.table.double(water, WaterRecord.level);
    const region = this.table.int(water, FieldRecord.region);
    return region === NONE ? level : Math.min(level, this.boundRegion(region).max.y);
  }

  /** The height of the waves above the level. What the user's function throws is held, and the water is flat there. */
  getWave(water: number, x: number, z: number, time: number): number {
    const surface = this.surfaces[water];
    if (!surface) return 0;
    const { context } = this;
    const { lockedBy } = context;
    const { callback } = interruption;
    context.lockedBy = interruption.callback = 'surface';
    try {
      return readNumber(surface(x, z, time), "The height that a Water's surface returns");
    } catch (error) {
      context.holdError(error);
      return 0;
    } finally {
      context.lockedBy = lockedBy;
      interruption.callback = callback;
    }
  }

  /** Whether a point under the surface is in the water's region. A wave may stand above the region. */
  isWithin(water: number, place: Vec3): boolean {
    const region = this.table.int(water, FieldRecord.region);
    if (region === NONE) return true;
    place.y = Math.min(place.y, this.boundRegion(region).max.y);
    return holdsPoint(this.context.simulation, region, place);
  }

  /**
   * Fills `displacement` and `spot`, and returns whether the collider is wet: the centre of its sunken part is in the
   * region. With a `remainder`, the displacement is of that alone, and may be nothing.
   */
  measure(water: number, collider: number, shape: ConvexShape, remainder: Remainder | null = null): boolean {
    const { simulation } = this.context;
    const { pose, plane, spot, displacement } = this;
    const { y } = getColliderPose(simulation, collider, pose).toWorld(shape.centroid, spot);
    const radius = shape.coreRadius + shape.rounding;
    const level = this.getLevel(water);
    const hasWaves = this.surfaces[water] !== undefined;
    spot.y = hasWaves ? level + this.getWave(water, spot.x, spot.z, this.time) : level;
    if (y - spot.y >= CLEAR_RADII * radius) return false;
    plane.normal.set(0, 1, 0);
    plane.offset = spot.y;
    if (hasWaves && spot.y - y < CLEAR_RADII * radius) this.fitWaves(water, shape);

    const center = simulation.bodies.position(simulation.bodyOf(collider), BodyRecord.center, point);
    pose.position.sub(pose.position, center);
    plane.offset -= plane.normal.dot(center);
    measureDisplacement(shape, pose, plane, displacement);
    if (!(displacement.volume > 0)) return false;
    const centerDepth = plane.offset - plane.normal.dot(displacement.moment) / displacement.volume;
    this.draft = centerDepth + Math.min(centerDepth, shape.innerRadius);
    if (!this.isWithin(water, center.addScaled(center, displacement.moment, 1 / displacement.volume))) return false;
    if (remainder) trimDisplacement(remainder, pose, plane, displacement);
    return true;
  }

  /** Whether the surface about `spot` was different at an earlier time. One place is too few: it may be a wave's node. */
  hasMovedSince(water: number, { innerRadius }: ConvexShape, earlier: number): boolean {
    for (let i = 0; i < 3; i++) {
      const x = this.spot.x + (i === 1 ? innerRadius : 0);
      const z = this.spot.z + (i === 2 ? innerRadius : 0);
      if (this.getWave(water, x, z, earlier) !== this.getWave(water, x, z, this.time)) return true;
    }
    return false;
  }

  private fitWaves(water: number, shape: ConvexShape): void {
    const { plane, time } = this;
    const { min, max } = shape.getBounds(this.pose, this.bounds);
    const x = (min.x + max.x) / 2;
    const z = (min.z + max.z) / 2;
    const dx = SAMPLE_SHARE * (max.x - x);
    const dz = SAMPLE_SHARE * (max.z - z);
    const a = this.getWave(water, x - dx, z - dz, time);
    const b = this.getWave(water, x + dx, z - dz, time);
    const c = this.getWave(water, x - dx, z + dz, time);
    const d = this.getWave(water, x + dx, z + dz, time);
    plane.normal.set((a + c - b - d) / (4 * dx), 1, (a + b - c - d) / (4 * dz)).normalize(plane.normal);
    plane.offset = plane.normal.dot(point.set(x, this.getLevel(water) + (a + b + c + d) / 4, z));
  }

  private boundRegion(region: number): Bounds {
    const { simulation } = this.context;
    return simulation.shapes[region].getBounds(getColliderPose(simulation, region, regionPose), regionBounds);
  }
}
