import { type Body, box, cylinder, type Joint, type Shape, World } from 'ballast-physics';
import { cos, ease, length2, sin, turn, type Vector, X_AXIS, Y_AXIS, Z_AXIS } from './geometry';
import { addFloor, COLORS, every, remember, WOODS } from './kit';
import type { Scene } from './scene';

/** Metres: the shoulder's height, the upper arm and the forearm alike, and from the wrist to the middle of the grip. */
const SHOULDER = 0.6;
const LIMB = 1.1;
const HAND = 0.52;
const CRATE = 0.3;
/** Metres from the base to every place, and above the floor for a crate that is being carried. */
const REACH = 1.4;
const CARRYING_HEIGHT = 1.15;
/** Metres by which each open finger clears a crate. */
const CLEARANCE = 0.06;

/** Radians about Y: where each crate begins, and where they are stacked. */
const PLACES = [-1.7, -1.25, -0.8];
const STACK = 0.3;

/** Seconds to move one crate. The arm stacks them all, and then puts them back. */
const MOVE_TIME = 6;
const MOVE_COUNT = 2 * PLACES.length;

const onFloor = (yaw: number, height: number): Vector => [REACH * cos(yaw), height, -REACH * sin(yaw)];

/** The angle of a point whose x is positive. Like `sin`, it gives the same bits everywhere. */
function angleOf(x: number, y: number): number {
  let angle = 0;
  for (let i = 0; i < 6; i++) angle += (y * cos(angle) - x * sin(angle)) / length2(x, y);
  return angle;
}

/** The six angles that put the grip at a place, pointing down and square to the world. */
function reachFor(yaw: number, height: number): number[] {
  const rise = height + HAND - SHOULDER;
  const half = length2(REACH, rise) / 2;
  const [slope, bend] = [angleOf(REACH, rise), angleOf(half, Math.sqrt(LIMB * LIMB - half * half))];
  return [yaw, slope + bend - Math.PI / 2, Math.PI / 2 - 2 * bend, 0, bend - slope, -yaw];
}

/** Where move number `index` takes its crate from, and where it puts it. */
function routeOf(index: number) {
  const move = (index + MOVE_COUNT) % MOVE_COUNT;
  const crate = Math.min(move, MOVE_COUNT - 1 - move);
  const ends = [
    { yaw: PLACES[crate], height: CRATE / 2 },
    { yaw: STACK, height: (crate + 0.5) * CRATE },
  ];
  return move === crate ? ends : ends.reverse();
}

/** The angles at a time, and whether the fingers should be closed. */
function plan(time: number): { angles: number[]; grips: boolean } {
  const index = Math.floor(time / MOVE_TIME);
  const t = time - index * MOVE_TIME;
  const [from, to] = routeOf(index);
  const start = routeOf(index - 1)[1].yaw;
  const yaw = start + (from.yaw - start) * ease(0, 1, t) + (to.yaw - from.yaw) * ease(2.8, 4, t);
  const dip = (height: number, at: number) =>
    (CARRYING_HEIGHT - height) * (ease(at, at + 0.8, t) - ease(at + 1.2, at + 2, t));
  const height = CARRYING_HEIGHT - dip(from.height, 0.9) - dip(to.height, 4);
  return { angles: reachFor(yaw, height), grips: t > 1.7 && t < 4.9 };
}

/** It is built with its upper arm upright, its forearm along X, and its hand hanging down. */
function buildArm(world: World): { axes: Joint[]; fingers: Joint[] } {
  const axes: Joint[] = [];
  const top = SHOULDER + LIMB;
  const drum = (radius: number, height: number) => ({ shape: cylinder({ radius, height }) });
  const hub = (radius: number, position: Vector) => ({
    ...drum(radius, 2.4 * radius),
    position,
    rotation: turn(X_AXIS, Math.PI / 2),
    userData: { color: COLORS.iron },
  });
  const bar = (size: Vector) => ({ shape: box({ size }) });
  let parent = world.createBody({
    type: 'static',
    ...drum(0.35, 0.2),
    position: [0, 0.1, 0],
    userData: { color: COLORS.iron },
  });

  function link(colliders: { shape: Shape }[], mass: number, position: Vector, anchor: Vector, axis: Vector) {
    const body = world.createBody({ colliders, mass, position, userData: { color: COLORS.red } });
    const spring = { frequency: 15, dampingRatio: 1, maxTorque: 3000 };
    axes.push(world.createJoint({ type: 'hinge', body, connectedBody: parent, anchor, axis, spring }));
    parent = body;
  }

  link([drum(0.25, 0.3)], 40, [0, 0.36, 0], [0, -0.15, 0], Y_AXIS);
  link([bar([0.18, LIMB, 0.18]), hub(0.16, [0, -LIMB / 2, 0])], 25, [0, top - LIMB / 2, 0], [0, -LIMB / 2, 0], Z_AXIS);
  link([bar([0.5, 0.15, 0.15]), hub(0.13, [-0.25, 0, 0])], 10, [0.25, top, 0], [-0.25, 0, 0], Z_AXIS);
  link([bar([0.6, 0.11, 0.11])], 6, [0.8, top, 0], [-0.3, 0, 0], X_AXIS);
  link([drum(0.05, 0.2), hub(0.08, [0, 0.1, 0])], 3, [LIMB, top - 0.1, 0], [0, 0.1, 0], Z_AXIS);
  link([bar([0.14, 0.08, 0.52])], 2, [LIMB, top - 0.24, 0], [0, 0.04, 0], Y_AXIS);

  const fingers = [-1, 1].map((side) => {
    const body = world.createBody({
      ...bar([0.14, 0.3, 0.03]),
      mass: 0.5,
      position: [LIMB, top - 0.43, side * (CRATE / 2 + CLEARANCE + 0.015)],
      material: { friction: 1 },
      userData: { color: COLORS.iron },
    });
    // Each is pulled toward a point a little inside the crate, so together they centre it.
    const parts = { limits: { min: 0, max: 0.2 }, spring: { stiffness: 8000, damping: 400, maxForce: 300 } };
    return world.createJoint({ type: 'slider', body, connectedBody: parent, axis: [0, 0, -side], ...parts });
  });
  return { axes, fingers };
}

/** How many of the crates stand in order on the stack's place, each within 2 cm. */
function countStacked(crates: Body[]): number {
  const isInPlace = (crate: Body, i: number) => {
    const place = onFloor(STACK, (i + 0.5) * CRATE);
    return crate.getPosition().every((part, axis) => Math.abs(part - place[axis]) < 0.02);
  };
  return crates.filter(isInPlace).length;
}

export const robotArm: Scene = {
  name: 'robot-arm',
  group: 'Joints',
  description: 'Six sprung hinges follow a path, and two fingers hold each 8 kg crate by friction alone.',
  create({ kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    const { axes, fingers } = buildArm(world);
    const shape = box({ size: [CRATE, CRATE, CRATE] });
    const crates = PLACES.map((yaw, i) => {
      const userData = { finish: 'crate', color: WOODS[i] };
      return world.createBody({ shape, mass: 8, position: onFloor(yaw, CRATE / 2), userData });
    });
    // The arm is blind, so crates that have been dragged away are put back for each round.
    every(world, MOVE_COUNT * MOVE_TIME, remember(crates));

    world.on('beforeStep', (dt) => {
      // In the first second it unfolds from how it was built.
      const [now, next] = [world.time, world.time + dt].map((time) =>
        plan(time).angles.map((angle) => angle * ease(0, 1, time)),
      );
      for (const [i, axis] of axes.entries()) {
        axis.set({ spring: { target: (now[i] + next[i]) / 2, targetSpeed: (next[i] - now[i]) / dt } });
      }
      const target = plan(world.time).grips ? CLEARANCE + 0.02 : 0;
      for (const finger of fingers) finger.set({ spring: { target } });
    });

    return {
      world,
      camera: { position: [3.3, 2.1, 3.2], target: [0.5, 0.75, 0.3] },
      sanity: () => `${countStacked(crates)} of ${crates.length} crates stacked`,
    };
  },
};
