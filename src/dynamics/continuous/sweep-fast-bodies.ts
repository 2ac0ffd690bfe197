/**
 * Continuous collision. The solver knows only the contacts within the contact offset, so a body that went further than
 * that in a step may have run into something unseen. Its path is swept, and it is put back where it first touched,
 * with its velocity. The next step finds that contact and solves it like any other, bounce included.
 *
 * Putting a body back costs it the rest of the step. For a glancing touch, such as a fast ball meeting the next facet
 * of a slope, that would show as a stutter; so there it loses only the motion into the surface.
 */

import { Tree } from '../../collision/broadphase/proxy';
import { findLowestPoint } from '../../collision/distance/plane-distance';
import type { ConvexShape } from '../../collision/shapes/shape';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord, Detection, HistoryRecord } from '../bodies/body-record';
import { getColliderPose } from '../bodies/poses';
import type { Simulation } from '../simulation';
import { SLOP } from '../tolerances';
import { gatherAssembly, isInAssembly, releaseAssemblies } from './assembly';
import { sweepBullets } from './bullets';

import { findImpact, impact } from './find-impact';
import { putBack, settle, slide } from './put-back';

/** A touch is glancing if the path meets the surface at an angle whose sine is less than this. */
const GLANCING_SINE = 0.35;

/** A shape so thin that the slop is more than this share of its inner radius is lifted from that depth on. */
const LEAST_LIFT_SHARE = 1 / 4;

const swept = new IntList();
const pose = new Pose();
const end = new Vec3();
const motion = new Vec3();
const vector = new Vec3();
const endSpin = new Vec3();
const endRotation = new Quat();

export function sweepFastBodies(simulation: Simulation): void {
  const { fastBodies, bodies } = simulation;
  let hasBullets = false;
  swept.clear();
  for (let i = 0; i < fastBodies.count; i++) {
    const body = fastBodies.items[i];
    const detection = bodies.int(body, BodyRecord.detection);
    if (!simulation.isDynamic(body) || detection === Detection.Discrete) continue;
    swept.push(body);
    hasBullets ||= detection === Detection.ContinuousDynamic;
  }
  keepNearScenery(simulation);
  for (let i = 0; i < swept.count; i++) sweepAgainstScenery(simulation, swept.items[i]);
  if (struck.count > 0) stopAssemblies(simulation);
  if (hasBullets) sweepBullets(simulation);
}

function keepNearScenery({ answers, broadphase, memory }: Simulation): void {
  const { items, count } = swept;
  swept.clear();
  if (broadphase.isEmpty(Tree.Static)) return;
  broadphase.forest.reserveForSearch();
  // In blocks, so that the step needs no more memory.
  for (let first = 0, block = answers.capacity - LANES; first < count; first += block) {
    answers.load(items, first, Math.min(block, count - first));
    memory.kernels.countNearScenery(answers.count);
    for (let i = 0; i < answers.count; i++) if (answers.i32[i] > 0) swept.push(items[first + i]);
  }
}

function sweepAgainstScenery(simulation: Simulation, body: number): void {
  const { bodies, history } = simulation;
  if (findImpact(simulation, body, Tree.Static) === NONE) return;
  bodies.position(body, BodyRecord.center, end);
  motion.sub(end, history.position(body, HistoryRecord.center, motion));
  const inward = -motion.dot(impact.normal);
  motion.scale(motion, 1 - impact.fraction);
  const isGlancing = inward * (1 - impact.fraction) < GLANCING_SINE * motion.length();
  motion.addScaled(motion, impact.normal, Math.max(0, inward) * (1 - impact.fraction));
  const isJoined = isInAssembly(simulation, body);
  if (isJoined && !isGlancing) {
    struckFractions[body] = impact.fraction;
    struck.push(body);
    return;
  }
  bodies.rotation(body, BodyRecord.rotation, endRotation);
  bodies.vector(body, BodyRecord.angularVelocity, endSpin);
  putBack(simulation, body, impact.fraction);
  if (!isGlancing) motion.set(0, 0, 0);
  if (addLift(simulation) || isGlancing) slide(simulation, body, motion);
  // A limb that lost part of its turn would be wrenched past its limits.
  if (isJoined) {
    bodies.setRotation(body, BodyRecord.rotation, endRotation);
    bodies.setVector(body, BodyRecord.angularVelocity, endSpin);
  }
  settle(simulation, body, end);
}

/**
 * Putting a body back also undoes what the solver did to push it out of the surface, and one that is stopped on step
 * after step would work its way through. So its overlap is added to `motion`. Returns whether there was any.
 */
function addLift(simulation: Simulation): boolean {
  const { normal, point, striker } = impact;
  const shape = simulation.shapes[striker] as ConvexShape;
  findLowestPoint(shape, getColliderPose(simulation, striker, pose), normal, vector);
  const depth = vector.sub(point, vector).dot(normal);
  if (depth <= Math.min(SLOP, LEAST_LIFT_SHARE * shape.innerRadius)) return false;
  motion.addScaled(motion, normal, Math.min(depth, simulation.contactOffset));
  return true;
}

/** The bodies of assemblies that have run into scenery, and by body, how far along their paths. */
const struck = new IntList();
const struckFractions: number[] = [];
const members = new IntList();
const isEarlier = (a: number, b: number) => struckFractions[a] < struckFractions[b];

/** To put one body back alone would tear its joints open, so its whole assembly stops at the first touch of any part. */
function stopAssemblies(simulation: Simulation): void {
  struck.sort(isEarlier);
  for (let i = 0; i < struck.count; i++) {
    const start = members.count;
    gatherAssembly(simulation, struck.items[i], members);
    for (let k = start; k < members.count; k++) {
      simulation.bodies.position(members.items[k], BodyRecord.center, end);
      putBack(simulation, members.items[k], struckFractions[struck.items[i]]);
      settle(simulation, members.items[k], end);
    }
  }
  releaseAssemblies(members);
  struck.clear();
}
