/** A picture of what the engine sees, as lines that any renderer can draw. It only reads the world. */

import { isSurface } from '../collision/shapes/shape';
import type { TriangleSurface } from '../collision/shapes/surface/triangle-surface';
import { BodyRecord } from '../dynamics/bodies/body-record';
import { getColliderPose, getLocalPose, getRenderPose } from '../dynamics/bodies/poses';
import { isTypedArray } from '../input/arrays';
import { refuse } from '../input/error';
import { orNull, readOptions } from '../input/options';
import { readBoolean, readFunction, readLimit } from '../input/scalars';
import { readPosition, type VectorLike } from '../input/vectors';
import { JointRecord } from '../joints/joint-record';
import { Bounds } from '../math/bounds';
import { Pose } from '../math/pose';
import { Quat } from '../math/quat';
import { cos, sin } from '../math/trigonometry';
import { Vec3 } from '../math/vec3';
import type { Body } from '../world/bodies/body';
import type { Collider } from '../world/bodies/collider';
import type { Joint } from '../world/joints/joint';
import { JointSystem } from '../world/joints/joint-system';
import { World } from '../world/world';
import { getOutline } from './outline';
import { ANCHOR_REACH, type DebugLines, Pen } from './pen';
import { drawRowJoint } from './row-joint-lines';
import { drawSurfaces, type PlacedSurface } from './surfaces';

/** What `getDebugLines` draws. */
export interface DebugOptions {
  /** Each collider's wireframe: grey if static, blue if kinematic, orange if dynamic, green if a trigger, pale blue if not solid. Default true. */
  shapes?: boolean;
  /** A red mark at each point of contact, with a yellow line along its normal. Default false. */
  contacts?: boolean;
  /** Each joint's anchors, its axis, its swing limit, and lines to its bodies, in magenta. Default true. */
  joints?: boolean;
  /** The axis-aligned box round each collider but planes, in purple. Default false. */
  bounds?: boolean;
  /** The wireframes of dynamic bodies, in one colour for each set that sleeps and wakes together. Default false. */
  islands?: boolean;
  /** The wireframes of sleeping bodies, in dark blue. Default false. */
  sleep?: boolean;
  /** Taken off every position. Far from the world's origin, give a point near the camera. Default [0, 0, 0]. */
  origin?: VectorLike;
  /**
   * How many triangles of meshes and heightfields to draw, at most. If there are more, the large surfaces are thinned,
   * except near `focus`. Default 100,000.
   */
  maxTriangles?: number;
  /** The point in the world near which thinned surfaces are drawn in full. Default `origin`. */
  focus?: VectorLike;
  /** Returns false to leave out a collider's wireframe and bounds. It may not edit the world. */
  filter?: ((collider: Collider) => boolean) | null;
}

const COLORS = {
  static: 0x8d99a6,
  kinematic: 0x3da5ff,
  dynamic: 0xff9f1c,
  trigger: 0x2ee68a,
  hollow: 0x9fe8ff,
  asleep: 0x2b3f8c,
  bounds: 0xa47bff,
  point: 0xff2d2d,
  normal: 0xffe838,
  joint: 0xff3df2,
};
const ISLAND_COLORS = [0xff595e, 0xffca3a, 0x8ac926, 0x19d3da, 0xff7bd5, 0xff924c, 0xb388ff, 0xffffff, 0x00a878];

/** Metres: the sizes of the marks. */
const POINT_REACH = 0.03;
const NORMAL_LENGTH = 0.2;
const AXIS_LENGTH = 0.4;

const CONE_SIDES = 24;

/** Their lines take 7 to 14 MB, which can still be written and sent to the graphics card in every frame. */
const MAX_TRIANGLES = 100_000;

const readPoint = (value: unknown, name: string) => readPosition(value, name, new Vec3());

const READERS = {
  shapes: readBoolean,
  contacts: readBoolean,
  joints: readBoolean,
  bounds: readBoolean,
  islands: readBoolean,
  sleep: readBoolean,
  origin: readPoint,
  maxTriangles: readLimit,
  focus: readPoint,
  filter: orNull((value, name) => readFunction(value as (collider: Collider) => boolean, name)),
};

const bodyPose = new Pose();
const pose = new Pose();
const box = new Bounds();
const swing = new Quat();
const point = new Vec3();
const other = new Vec3();

/**
 * Lines that show the world's colliders, contacts, joints, bounds, islands and sleep. Wireframes and joints are at the
 * render pose; contacts and bounds are as of the last step. Pass the last result as `out` to reuse its memory.
 */
export function getDebugLines(world: World, options: DebugOptions = {}, out?: DebugLines): DebugLines {
  if (!(world instanceof World)) refuse('world', world, 'a World');
  const { origin = new Vec3(), focus = origin, filter, ...chosen } = readOptions(options, 'getDebugLines', READERS);
  const { shapes = true, joints = true, contacts, bounds, islands, sleep, maxTriangles = MAX_TRIANGLES } = chosen;
  if (out !== undefined && ![out?.positions, out?.colors].every((array) => isTypedArray(array, [Float32Array]))) {
    refuse('out', out, 'the result of an earlier call');
  }
  const colliders = listColliders(world, filter);
  const pen = new Pen(out ?? { count: 0, positions: new Float32Array(), colors: new Float32Array() }, origin);

  const islandColors = islands ? colorIslands(world) : null;
  const surfaces: PlacedSurface[] = [];
  for (const collider of colliders) {
    const { body, isTrigger, isSolid } = collider;
    let color = shapes ? COLORS[isTrigger ? 'trigger' : isSolid ? body.type : 'hollow'] : undefined;
    if (body.type === 'dynamic' && !isTrigger && isSolid) {
      color = sleep && body.isSleeping ? COLORS.asleep : (islandColors?.get(islandOf(body)) ?? color);
    }
    if (color !== undefined) drawShape(pen, collider, color, surfaces);
    if (bounds && collider.shape.type !== 'plane') drawBounds(pen, collider);
  }
  drawSurfaces(pen, surfaces, maxTriangles, focus);
  if (joints) for (const joint of world.joints) if (joint.enabled) drawJoint(pen, joint);
  if (contacts) drawContacts(pen, world);
  return pen.finish();
}

function listColliders(world: World, filter: DebugOptions['filter']): Collider[] {
  const { context, colliders } = world;
  const { lockedBy } = context;
  context.lockedBy = 'filter';
  try {
    return colliders.filter((collider) => collider.enabled && collider.body.enabled && (!filter || filter(collider)));
  } finally {
    context.lockedBy = lockedBy;
  }
}

const islandOf = ({ context, slot }: Body) => context.simulation.bodies.int(slot, BodyRecord.island);

/** An island's colour follows from its oldest body, so it keeps it as others come and go. */
function colorIslands(world: World): Map<number, number> {
  const colors = new Map<number, number>();
  for (const body of world.bodies) {
    const island = islandOf(body);
    if (!colors.has(island)) colors.set(island, ISLAND_COLORS[body.id % ISLAND_COLORS.length]);
  }
  return colors;
}

const poseOf = ({ context, slot }: Body) =>
  getRenderPose(context.simulation, slot, context.alpha, context.ahead, bodyPose);

/** A mesh or a heightfield is added to `surfaces` instead, since those share a budget. */
function drawShape(pen: Pen, { body, shape, context, slot }: Collider, color: number, surfaces: PlacedSurface[]): void {
  pose.compose(poseOf(body), getLocalPose(context.simulation, slot, pose));
  pen.color = color;
  if (isSurface(shape)) surfaces.push({ surface: shape as TriangleSurface, pose: new Pose().copy(pose), color });
  else pen.outline(getOutline(shape), pose);
}

function drawBounds(pen: Pen, { shape, context, slot }: Collider): void {
  pen.color = COLORS.bounds;
  pen.box(shape.getBounds(getColliderPose(context.simulation, slot, pose), box));
}

function drawJoint(pen: Pen, joint: Joint): void {
  pen.color = COLORS.joint;
  if (drawRowJoint(pen, joint, poseOf)) return;
  drawAnchor(pen, joint.connectedBody, joint.getConnectedAnchor(other));
  drawAnchor(pen, joint.body, joint.getAnchor(point));
  pen.line(point, other);
  if (joint.type === 'fixed' || joint.type === 'distance' || joint.type === 'spring') return;
  other.normalize(joint.getAxis(other)).rotate(poseOf(joint.body).rotation, other);
  pen.line(point, other.addScaled(point, other, AXIS_LENGTH));
  if (joint.type === 'ball' || joint.type === 'configurable') drawCone(pen, joint);
}

/** The rim along which the tip of the axis runs at its `swingLimit`. */
function drawCone(pen: Pen, { swingLimit, connectedBody, context, slot }: Joint): void {
  if (swingLimit === null) return;
  const [aboutY, aboutZ = aboutY] = [swingLimit].flat();
  const { table } = context.getSystem(JointSystem).joints;
  table.position(slot, JointRecord.anchorA, pose.position);
  table.rotation(slot, JointRecord.frameA, pose.rotation);
  const frame = connectedBody ? new Pose().compose(poseOf(connectedBody), pose) : pose;
  const rimAt = (side: number, out: Vec3) => {
    const angle = (2 * Math.PI * side) / CONE_SIDES;
    swing.setRotationVector(out.set(0, aboutY * cos(angle), aboutZ * sin(angle)));
    return frame.toWorld(out.rotate(swing, out.set(AXIS_LENGTH, 0, 0)), out);
  };
  for (let side = 0; side < CONE_SIDES; side++) pen.line(rimAt(side, point), rimAt(side + 1, other));
}

/** Takes `anchor` from the body's space to the world, and marks it. */
function drawAnchor(pen: Pen, body: Body | null, anchor: Vec3): void {
  if (body) poseOf(body).toWorld(anchor, anchor);
  if (body && body.type !== 'static') pen.line(bodyPose.position, anchor);
  pen.cross(anchor, ANCHOR_REACH);
}

function drawContacts(pen: Pen, world: World): void {
  for (const collision of world.getCollisions()) {
    for (let i = 0; i < collision.contactCount; i++) {
      const contact = collision.getContact(i);
      pen.color = COLORS.point;
      pen.cross(point.set(...contact.point), POINT_REACH);
      pen.color = COLORS.normal;
      pen.line(point, other.addScaled(point, other.set(...contact.normal), NORMAL_LENGTH));
    }
  }
}
