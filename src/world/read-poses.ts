import { getBodyPose, getRenderPose } from '../dynamics/bodies/poses';
import { FLOATS, isTypedArray } from '../input/arrays';
import { refuse } from '../input/error';
import { checkOptions } from '../input/options';
import { readBoolean } from '../input/scalars';
import { Pose } from '../math/pose';
import type { Body } from './bodies/body';
import { readBodyOrMover } from './bodies/read-body';
import type { CharacterMover } from './character-mover';
import type { WorldContext } from './context';

/** How `readPoses` reads. */
export interface ReadPosesOptions {
  /** Whether to give the poses to draw, as `getRenderPosition` does. Default false. */
  interpolate?: boolean;
}

/** What `readPoses` can fill. */
export type PoseArray = Float32Array | Float64Array | number[];

/** A position and a rotation. */
const POSE_LENGTH = 7;

const OPTIONS = new Set(['interpolate']);
const pose = new Pose();

export function readPoses(
  context: WorldContext,
  bodies: readonly (Body | CharacterMover)[],
  out: PoseArray,
  options?: ReadPosesOptions,
): void {
  if (options !== undefined) checkOptions(options, 'readPoses', OPTIONS);
  const interpolates = options?.interpolate !== undefined && readBoolean(options.interpolate, 'interpolate');
  if (!Array.isArray(bodies)) refuse('bodies', bodies, 'an array of bodies and characters');
  const length = POSE_LENGTH * bodies.length;
  if (!Array.isArray(out) && !(isTypedArray(out, FLOATS) && out.length >= length)) {
    refuse('out', out, `an array, Float32Array or Float64Array with room for ${length} numbers`);
  }
  const { handles } = context.bodies;
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies[i];
    if (body && (handles[body.slot] === body || context.movers?.handles[body.slot] === body)) continue;
    readBodyOrMover(context, body, `bodies[${i}]`, 'a body or a character');
  }

  const { simulation, alpha, ahead } = context;
  const { position, rotation } = pose;
  for (let i = 0, at = 0; i < bodies.length; i++, at += POSE_LENGTH) {
    const item = bodies[i];
    if (handles[item.slot] !== item) (item as CharacterMover).readPose(interpolates, pose);
    else if (interpolates) getRenderPose(simulation, item.slot, alpha, ahead, pose);
    else getBodyPose(simulation, item.slot, pose);
    out[at] = position.x;
    out[at + 1] = position.y;
    out[at + 2] = position.z;
    out[at + 3] = rotation.x;
    out[at + 4] = rotation.y;
    out[at + 5] = rotation.z;
    out[at + 6] = rotation.w;
  }
}
