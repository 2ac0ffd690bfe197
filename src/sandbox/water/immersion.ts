/** How one collider lies in one water. Under each collider, waves are taken as the plane that fits them best. */

import type { ConvexShape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { getColliderPose } from '../../dynamics/bodies/poses';
import type { Remainder } from '../../dynamics/bodies/union/remainder';
import { WorldRecord } from '../../dynamics/world-record';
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
import { HalfSpace } from '../fluid/half-space';
import { Displacement, measureDisplacement } from './displacement';
import { Hollows, type Waters } from './hollows';
import { trimDisplacement } from './trim';
import { WaterRecord, type WaterSurface } from './water-record';

/** Waves are sampled at this share of a collider's half-width: Gauss's two points, which average a cubic exactly. */
const SAMPLE_SHARE = Math.sqrt(1 / 3);

/** In a collider's radii. Further than this above or below the surface at its centre, no wave is steep enough to matter. */
const CLEAR_RADII = 2;

const regionPose = new Pose();
const regionBounds = new Bounds();
const point = new Vec3();

/** How a collider lies in a water. Places are from its body's centre of mass, in the world's axes. */
export class Wetting {
  readonly displacement = new Displacement();
  /** What is under the surface. */
  readonly plane = new HalfSpace();
  /** Metres, roughly, that the collider would have to rise to be dry. */
  draft = 0.5;
  /** The share of its shape that is above the surface, and the metres by which drag on the rest may be raised. */
  dryShare = 0.5;
  sag = 0.5;
  /** The share of what is under the surface that no other body's hollow keeps dry. `displacement` is of that alone. */
  share = 0.5;
  /** The waves lift the water at x and z by heave.y + heave.x · x + heave.z · z, in m/s. */
  readonly heave = new Vec3();
  /** Whether the surface has moved in this step. */
  isStirred = false;

  copy(other: Wetting): void {
    this.displacement.clear().add(other.displacement);
    this.plane.copy(other.plane);
    this.draft = other.draft;
    this.dryShare = other.dryShare;
    this.sag = other.sag;
    this.share = other.share;
    this.heave.copy(other.heave);
  }
}

/** Its own fields hold all that must outlast a call to the user's `surface`. */
export class Immersion extends Wetting implements Waters {
  /** The collider's centroid in the world, with the height of the surface there for its y. */
  readonly spot = new Vec3();
  readonly hollows: Hollows;
  /** Seconds. When to look at the surface, and how long before that to look for its motion, if at all. */
  private time = 0.5;
  private dt = 0.5;
  private readonly pose = new Pose();
  private readonly bounds = new Bounds();
  private readonly center = new Vec3();
  /** The waves' heights at four places, and how far they have risen there. */
  private readonly heights = new Float64Array(4);
  private readonly rises = new Float64Array(4);

  constructor(
    private readonly context: WorldContext,
    private readonly table: Table,
    private readonly surfaces: readonly (WaterSurface | undefined)[],
  ) {
    super();
    this.hollows = new Hollows(context.simulation, this);
  }

  /** Call it before measuring. Forces are those of the end of a step, so they see the surface as it will be in `dt` seconds. */
  lookAhead(dt: number): void {
    this.time = this.context.simulation.world.double(0, WorldRecord.time) + dt;
    this.dt = dt;
    this.hollows.forget();
  }

  getDepthAt(water: number, { x, y, z }: Vec3): number {
    return this.getLevel(water) + this.getWave(water, x, z, this.time) - y;
  }

  actsOnLayerOf(water: number, collider: number): boolean {
    const layer = this.context.simulation.colliders.int(collider, ColliderRecord.layer);
    return this.table.hasBits(water, FieldRecord.layerMask, 1 << layer);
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
   * Fills its fields, and returns whether the collider is wet: the centre of its sunken part is in the region, and is not
   * kept dry by a hollow. With a `remainder`, the displacement is of that alone, and may be nothing.
   */
  measure(water: number, collider: number, shape: ConvexShape, remainder: Remainder | null = null): boolean {
    const { simulation } = this.context;
    const { pose, plane, spot, center, heave, displacement } = this;
    const { y } = getColliderPose(simulation, collider, pose).toWorld(shape.centroid, spot);
    const radius = shape.coreRadius + shape.rounding;
    const level = this.getLevel(water);
    const hasWaves = this.surfaces[water] !== undefined;
    spot.y = hasWaves ? level + this.getWave(water, spot.x, spot.z, this.time) : level;
    if (y - spot.y >= CLEAR_RADII * radius) return false;
    simulation.bodies.position(simulation.bodyOf(collider), BodyRecord.center, center);
    plane.normal.set(0, 1, 0);
    plane.offset = spot.y;
    heave.set(0, 0, 0);
    this.isStirred = false;
    if (hasWaves && spot.y - y < CLEAR_RADII * radius) {
      this.fitWaves(water, shape);
      // The waves' motion fades out below the surface.
      heave.scale(heave, Math.min((CLEAR_RADII - (spot.y - y) / radius) / (CLEAR_RADII - 1), 1));
    }

    pose.position.sub(pose.position, center);
    plane.offset -= plane.normal.dot(center);
    measureDisplacement(shape, pose, plane, displacement);
    if (!(displacement.volume > 0)) return false;
    const centerDepth = plane.offset - plane.normal.dot(displacement.moment) / displacement.volume;
    this.draft = centerDepth + Math.min(centerDepth, shape.innerRadius);
    center.addScaled(center, displacement.moment, 1 / displacement.volume);
    this.dryShare = Math.max(1 - displacement.volume / shape.volume, 0);
    // Drag that was raised off the axis of a round shape would spin it.
    this.sag = shape.polytope ? Math.min(y - center.y, shape.innerRadius) : 0;
    if (!this.isWithin(water, point.copy(center))) return false;
    this.share = 1 - this.hollows.getShelter(water, collider, center, displacement.volume);
    if (remainder) trimDisplacement(remainder, pose, plane, displacement);
    displacement.scale(this.share);
    return this.share > 0;
  }

  private fitWaves(water: number, shape: ConvexShape): void {
    const { plane, heave, heights, rises, center, time, dt } = this;
    const now = this.context.simulation.world.double(0, WorldRecord.time);
    const { min, max } = shape.getBounds(this.pose, this.bounds);
    const x = (min.x + max.x) / 2;
    const z = (min.z + max.z) / 2;
    const dx = SAMPLE_SHARE * (max.x - x);
    const dz = SAMPLE_SHARE * (max.z - z);
    for (let i = 0; i < 4; i++) {
      const sampleX = i & 1 ? x + dx : x - dx;
      const sampleZ = i & 2 ? z + dz : z - dz;
      heights[i] = this.getWave(water, sampleX, sampleZ, time);
      rises[i] = dt > 0 ? (heights[i] - this.getWave(water, sampleX, sampleZ, now)) / dt : 0;
      this.isStirred ||= rises[i] !== 0;
    }
    fitPlane(rises, dx, dz, heave);
    heave.y += heave.x * (center.x - x) + heave.z * (center.z - z);
    fitPlane(heights, dx, dz, point);
    plane.normal.set(-point.x, 1, -point.z).normalize(plane.normal);
    plane.offset = plane.normal.dot(point.set(x, this.getLevel(water) + point.y, z));
  }

  private boundRegion(region: number): Bounds {
    const { simulation } = this.context;
    return simulation.shapes[region].getBounds(getColliderPose(simulation, region, regionPose), regionBounds);
  }
}

/** For values at ∓dx and ∓dz from a place, writes the slope along x, the mean, and the slope along z. */
function fitPlane(values: Float64Array, dx: number, dz: number, out: Vec3): void {
  out.x = (values[1] + values[3] - values[0] - values[2]) / (4 * dx);
  out.y = (values[0] + values[1] + values[2] + values[3]) / 4;
  out.z = (values[2] + values[3] - values[0] - values[1]) / (4 * dz);
}
