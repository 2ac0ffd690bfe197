/**
 * Which way is up for a body that is aligned with a rail. The frame at each place has X along the rail, and Y its normal.
 *
 * A frame that is only carried along, turning as little as it can, rolls over on a spiral ramp. One that is always level
 * spins round where the rail is vertical. So the frame is level wherever the rail is not steep: upright or, as at the top
 * of a loop, upside down, whichever is less of a roll. Over a steep stretch it is carried along, and rolls evenly from
 * the one level frame to the next. The normals at the rail's stations are then joined by a spline of their own.
 */

import { Quat } from '../../math/quat';
import { Spline, SplinePoint } from '../../math/spline';
import { atan2, cos, sin } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import { LEAST_SINE } from '../frames';
import { type Rail, RailPoint } from './rail';

/** The sine of the slope, 45°, beyond which a rail is steep. */
const STEEP_SINE = Math.SQRT1_2;

/** A direction has no bearing to speak of if less of it than this is level. */
const LEAST_LEVEL_SHARE = 0.1;

/** The axes of a frame on a rail, and how they turn. */
export class RailFrame {
  readonly normal = new Vec3();
  readonly binormal = new Vec3();
  readonly rotation = new Quat();
  /** The rotation vector for each metre along the rail (the Darboux vector). */
  readonly turning = new Vec3();
}

const sample = new SplinePoint();

/** Normals that turn as little as they can from each tangent to the next (parallel transport). */
function carryNormals(tangents: Vec3[]): Vec3[] {
  const normals = [new Vec3().perpendicular(tangents[0])];
  for (let i = 1; i < tangents.length; i++) {
    const halfway = new Vec3().add(tangents[i - 1], tangents[i]);
    const share = (-2 * normals[i - 1].dot(halfway)) / halfway.lengthSquared();
    normals.push(halfway.addScaled(normals[i - 1], halfway, share));
  }
  return normals;
}

/** Radians from each carried normal to the level one, with NaN where the rail is steep. */
function findLevelRolls(tangents: Vec3[], normals: Vec3[], up: Vec3): number[] {
  let last = Number.NaN;
  return tangents.map((tangent, i) => {
    if (Math.abs(tangent.dot(up)) > STEEP_SINE) return Number.NaN;
    const upright = atan2(new Vec3().cross(tangent, normals[i]).dot(up), normals[i].dot(up));
    last = Number.isNaN(last) ? upright : upright + Math.PI * Math.round((last - upright) / Math.PI);
    return last;
  });
}

/** Fills each run of NaN evenly from the rolls on its two sides, or with the one that it has. */
function bridgeRolls(rolls: number[], places: number[]): void {
  let known = -1;
  for (let i = 0; i <= rolls.length; i++) {
    if (Number.isNaN(rolls[i])) continue;
    const from = rolls[known] ?? rolls[i] ?? 0;
    const slope = known < 0 || i === rolls.length ? 0 : (rolls[i] - from) / (places[i] - places[known]);
    for (let k = known + 1; k < i; k++) rolls[k] = from + slope * (places[k] - (places[known] ?? 0));
    known = i;
  }
}

/** The normal at each of these parameters. On a closed rail they make one lap, from a place that is level. */
function chooseNormals(rail: Rail, places: number[], up: Vec3): Vec3[] {
  const tangents = places.map((place) => getTangent(rail, place));
  const normals = carryNormals(tangents);
  const rolls = findLevelRolls(tangents, normals, up);
  const rolled = (i: number) => {
    const normal = new Vec3().cross(tangents[i], normals[i]);
    return normal.scale(normal, sin(rolls[i])).addScaled(normal, normals[i], cos(rolls[i]));
  };
  // A lap with half a loop in it would end upside down, so its last steep stretch takes half a roll as well.
  if (rail.isClosed && rolled(0).dot(rolled(rolls.length - 1)) < 0) {
    for (let i = rolls.length - 1; i > 0 && !Number.isNaN(rolls[i]); i--) rolls[i] += Math.PI;
  }
  bridgeRolls(rolls, places);
  return places.map((_, i) => rolled(i));
}

function getTangent(rail: Rail, parameter: number): Vec3 {
  const point = new RailPoint();
  point.parameter = parameter;
  return rail.evaluate(point).tangent;
}

/** Turns `rotation` until `axis` points along `tangent`: about `up` first and then the shortest way, so that it does not roll. */
export function turnToFace(rotation: Quat, axis: Vec3, tangent: Vec3, up: Vec3): void {
  const vertical = new Vec3().normalize(up);
  const turn = (from: Vec3, to: Vec3, pivot: Vec3) => {
    const angle = atan2(new Vec3().cross(from, to).dot(pivot), from.dot(to));
    rotation.multiply(new Quat().setAxisAngle(pivot, angle), rotation);
  };
  const facing = new Vec3().rotate(rotation, new Vec3().normalize(axis));
  const [from, to] = [facing, tangent].map((each) => new Vec3().projectOnPlane(each, vertical));
  if (Math.min(from.length(), to.length()) > LEAST_LEVEL_SHARE) turn(from, to, vertical);
  facing.rotate(rotation, facing.normalize(axis));
  const pivot = new Vec3().cross(facing, tangent);
  turn(facing, tangent, pivot.length() > LEAST_SINE ? pivot.normalize(pivot) : pivot.perpendicular(tangent));
}

export class RailFrames {
  private readonly normals: Spline;

  /** `up` is a unit vector. */
  constructor(rail: Rail, up: Vec3) {
    const { stations, isClosed } = rail;
    const count = stations.length - 1;
    const isLevel = (parameter: number) => Math.abs(getTangent(rail, parameter).dot(up)) < STEEP_SINE;
    const first = isClosed ? Math.max(stations.findIndex(isLevel), 0) : 0;
    const places = [...stations.subarray(first), ...stations.subarray(1, first + 1).map((t) => t + stations[count])];
    const chosen = chooseNormals(rail, places, up);
    const normals = isClosed ? chosen.map((_, i) => chosen[(i + count - first) % count]) : chosen;
    this.normals = new Spline(stations, normals, isClosed);
  }

  /**
   * For a point that has been evaluated. With T the tangent, N the spline's normal, n that made square to T and of unit
   * length, and b = T × n, the frame turns by T × T′ to follow the rail, and rolls by n′·b = (N′ − (N·T)·T′)·b / (N·n).
   */
  evaluate({ onSpline, tangent, curvature }: RailPoint, out: RailFrame): RailFrame {
    const { normal, binormal, turning } = out;
    sample.parameter = onSpline.parameter;
    const { value, slope } = this.normals.evaluate(sample);
    normal.projectOnPlane(value, tangent).normalize(normal);
    binormal.cross(tangent, normal);
    const swerve = slope.dot(binormal) / onSpline.slope.length() - value.dot(tangent) * curvature.dot(binormal);
    turning.cross(tangent, curvature).addScaled(turning, tangent, swerve / value.dot(normal));
    out.rotation.setAxes(tangent, normal, binormal);
    return out;
  }
}
