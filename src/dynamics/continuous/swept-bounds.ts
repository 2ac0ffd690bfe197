/** Bounds around a whole step's path, with which sweeps and triggers find their candidates. */

import type { Moment, Sweep } from '../../collision/casts/sweep';
import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { getColliderPose, getPoseFromCenter } from '../bodies/poses';
import type { Simulation } from '../simulation';

const END: Moment = { fraction: 1 };

const other = new Bounds();
const pose = new Pose();
const start = new Quat();
const turn = new Quat();
const back = new Vec3();
const center = new Vec3();

/** Bounds that hold a collider all along the path that it took in the step just solved. */
export function getSweptBounds(simulation: Simulation, collider: number, out: Bounds): Bounds {
  const { bodies, history } = simulation;
  const body = simulation.bodyOf(collider);
  simulation.shapes[collider].getBounds(getColliderPose(simulation, collider, pose), out);
  out.sweep(
    back.sub(history.position(body, HistoryRecord.center, back), bodies.position(body, BodyRecord.center, center)),
  );
  return addSwing(simulation, collider, out);
}

/** Bounds that hold a collider all along a path of its body. */
export function getPathBounds(simulation: Simulation, collider: number, path: Sweep, out: Bounds): Bounds {
  const { colliders } = simulation;
  const reach = colliders.float(collider, ColliderRecord.coreReach);
  getPoseFromCenter(simulation, collider, path.local);
  simulation.shapes[collider].getBounds(path.getStart(pose), out);
  if (!path.isTurning || reach === 0) return out.sweep(path.motion);
  // About its centre of mass, each point goes along an arc, which strays from its chord by r·θ²/8 at most.
  path.getPoseAt(END, pose).position.sub(pose.position, path.motion);
  out.include(simulation.shapes[collider].getBounds(pose, other)).inflate((reach * path.turn.lengthSquared()) / 8);
  other.min.copy(other.max.copy(path.center));
  other.inflate(reach + colliders.float(collider, ColliderRecord.rounding));
  out.min.max(out.min, other.min);
  out.max.min(out.max, other.max);
  return out.sweep(path.motion);
}

/** A turn by θ moves a point at distance r along a chord of 2r · sin(θ/2). */
function addSwing({ bodies, history, colliders }: Simulation, collider: number, bounds: Bounds): Bounds {
  const body = colliders.int(collider, ColliderRecord.body);
  history.rotation(body, HistoryRecord.rotation, start);
  const { x, y, z } = turn.relative(start, bodies.rotation(body, BodyRecord.rotation, turn));
  return bounds.inflate(2 * Math.sqrt(x * x + y * y + z * z) * colliders.float(collider, ColliderRecord.coreReach));
}
