/**
 * Seeded closed rooms that hold shapes from 1 mm to 2 m at up to 1,000 m/s. Nothing may get out, and nothing may gain
 * energy. To watch one seed, step by step:
 *
 *     npm run soak -- --only rooms --seed 17 --rooms 1 --trace
 *
 * Walls that move do work, so energy is measured in the room's frame, where they do none. For a room with velocity V and
 * spin Ω that is Jacobi's integral, Σ (½·m·|v − V|² + ½·ω·Iω − Ω·L) plus the potential energy. A loose room's own energy
 * is simply counted with the rest.
 */

import { box, capsule, cone, convexHull, cylinder, sphere, World } from 'ballast-physics';
import { Random } from '../../examples/scenes/random';
import { buildsFor, createRoom, isLoose, MOTIONS, type RoomPlan } from './room-walls';

export const ROOM_STEPS = 60;

const G = 9.81;

/** Seconds by which a velocity lags behind its position: half a substep. Without it, free flight would not keep its energy. */
const LAG = 1 / 60 / 4 / 2;

/** What a room may gain: this share of the most kinetic energy that it has had, and a lift of its weight by these metres. */
const KINETIC_SHARE = 0.01;
const LIFT = 0.005;

/** Metres that a body's centre may be behind a wall's face: the contact offset. Only the smallest come near it. */
const SINKING = 0.02;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const times = (vector, factor) => vector.map((part) => part * factor);
const plus = (a, b) => a.map((part, i) => part + b[i]);

/** Evenly over the orders of magnitude. */
const across = (random, least, most) => least * (most / least) ** random.next();

/** Each fits in a ball of diameter `d` about its origin. */
const SHAPES: Record<string, (d: number, random: Random) => object> = {
  sphere: (d) => ({ shape: sphere({ radius: d / 2 }) }),
  box: (d, random) => ({ shape: box({ size: [0, 1, 2].map(() => d * random.between(0.3, 0.57)) }) }),
  capsule: (d, random) => ({ shape: capsule({ radius: d * random.between(0.1, 0.3), height: d }) }),
  cylinder: (d, random) => ({ shape: cylinder({ radius: d * random.between(0.15, 0.35), height: 0.7 * d }) }),
  cone: (d, random) => ({ shape: cone({ radius: d * random.between(0.15, 0.35), height: 0.7 * d }) }),
  hull: (d, random) => ({ shape: convexHull({ points: Array.from({ length: 12 }, () => random.vector(0.28 * d)) }) }),
  rod: (d, random) => ({ shape: box({ size: [0.98 * d, d * across(random, 0.01, 0.1), 0.03 * d] }) }),
  plate: (d, random) => ({ shape: box({ size: [0.7 * d, d * across(random, 0.01, 0.1), 0.7 * d] }) }),
  dumbbell: (d) => ({
    colliders: [
      { shape: box({ size: [0.6 * d, 0.08 * d, 0.08 * d] }) },
      ...[-0.35, 0.35].map((x) => ({ shape: sphere({ radius: 0.15 * d }), position: [x * d, 0, 0] })),
    ],
  }),
};

/** Builds a seed's room. Consecutive seeds go through the ways in which walls move, and then through what they are made of. */
export function createRoomScene(seed: number) {
  const random = new Random(seed);
  const motion = MOTIONS[seed % MOTIONS.length];
  const builds = buildsFor(motion);
  const build = builds[Math.floor(seed / MOTIONS.length) % builds.length];
  const count = random.pick([1, 1, 3, 8, 20]);
  const largest = across(random, 0.001, 2);
  const smallest = random.pick([0.001, Math.max(0.001, largest / 3)]);
  const topSpeed = random.pick([10, 100, 1000]);
  const decades = random.pick([0, 0, 2, 4]);
  const bounciness = random.pick([[0], [0.6], [1], [0, 0.3, 0.8, 1]]);
  const material = () => ({ bounciness: random.pick(bounciness), friction: random.pick([0, 0.3, 0.6, 1]) });
  const gravity = isLoose(motion) ? 0 : random.pick([0, G]);
  const half = Math.max(0.25, 2 * largest) * across(random, 1, 5);
  const plan: RoomPlan = {
    motion,
    build,
    half,
    thickness: across(random, 0.01, 1),
    cells: random.pick(build === 'tiles' ? [2, 3, 5] : [1, 4, 16]),
    mass: count * 10 ** (decades / 2) * across(random, 1, 1000),
    velocity: times(random.direction(), motion === 'kinematic' ? random.pick([0, 1, 10, 100]) : 0),
    // About the vertical if there is gravity, which is otherwise not steady in the room's frame.
    spin: times(gravity ? [0, 1, 0] : random.direction(), motion === 'spinning' ? across(random, 0.3, 10) : 0),
    rotation: random.pick([[0, 0, 0, 1], random.rotation()]),
  };
  const world = new World({ gravity: [0, -gravity, 0], canSleep: false });
  const room = createRoom(world, random, plan, material());
  const things = Array.from({ length: count }, (_, i) => {
    const kind = random.pick(Object.keys(SHAPES));
    const size = across(random, smallest, largest);
    const speed = topSpeed * across(random, 0.1, 1);
    const cell = [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)].map((place) => 0.6 * half * (place - 1));
    const body = world.createBody({
      ...SHAPES[kind](size, random),
      mass: 10 ** (decades * random.between(-0.5, 0.5)),
      material: material(),
      angularDamping: 0,
      position: room.bodies[0].getWorldPoint(plus(cell, random.vector(0.04 * half))),
      rotation: random.rotation(),
      linearVelocity: plus(plan.velocity, times(random.direction(), speed)),
      angularVelocity: times(random.direction(), random.pick([0, 1]) * Math.min(speed / size, across(random, 1, 300))),
    });
    return { body, kind, size };
  });
  const name =
    `${motion} ${build} ${(2 * half).toPrecision(2)} m wide and ${room.thickness.toPrecision(2)} thick, ${count} bodies ` +
    `at up to ${topSpeed} m/s, masses over ${decades} decades, bounciness ${bounciness.join('/')}, gravity ${gravity}`;
  return { world, plan, room, things, gravity, topSpeed, name };
}

/** A body's energy in the frame of the room, and the size of the terms that make it up. */
function energyOf(body, { velocity, spin }: RoomPlan, gravity, time) {
  const place = plus(body.getCenterOfMass(), times(velocity, -time));
  const motion = plus(body.getLinearVelocity(), times(velocity, -1));
  motion[1] -= gravity * LAG;
  const ownSpin = body.getLocalVector(body.getAngularVelocity());
  const inertia = body.getInertia();
  const ownMomentum = [0, 3, 6].map((row) => dot(inertia.slice(row, row + 3), ownSpin));
  const momentum = plus(body.getWorldVector(ownMomentum), times(cross(place, motion), body.mass));
  const kinetic = (body.mass * dot(motion, motion) + dot(ownMomentum, ownSpin)) / 2;
  return { kinetic, total: kinetic - dot(spin, momentum) + body.mass * gravity * place[1] };
}

export interface RoomResult {
  /** What the room was, and what went wrong with which body, as labels to count failures by. */
  labels: Record<string, string>;
  bodySteps: number;
  failure?: string;
}

/** Plays a seed's room, up to its first failure. */
export function playRoom(seed: number, steps = ROOM_STEPS, trace?: (line: string) => void): RoomResult {
  const { world, plan, room, things, gravity, topSpeed, name } = createRoomScene(seed);
  const bodies = [...things.map(({ body }) => body), ...(isLoose(plan.motion) ? room.bodies : [])];
  const weight = gravity * bodies.reduce((sum, body) => sum + body.mass, 0);
  const labels = { walls: plan.motion, build: plan.build, speed: `${topSpeed}`, bodies: `${things.length}` };
  const result: RoomResult = { labels, bodySteps: 0 };
  const fail = (fault, index, step, detail) => {
    const { kind, size } = things[index];
    Object.assign(labels, { fault, shape: kind, size: `1e${Math.floor(Math.log10(size))}` });
    result.failure = `seed ${seed}, ${name}: in step ${step}, body ${index} (${kind}, ${size.toPrecision(2)} m) ${detail}`;
  };
  trace?.(name);
  let [lowest, mostKinetic] = [Infinity, 0];
  let before = [];
  for (let step = 0; step <= steps && !result.failure; step++) {
    if (step > 0) world.step();
    if (step > 0) result.bodySteps += things.length;
    const each = bodies.map((body) => energyOf(body, plan, gravity, world.time));
    const energy = each.reduce((sum, { total }) => sum + total, 0);
    const excess = step > 0 ? (energy - lowest) / (KINETIC_SHARE * mostKinetic + LIFT * weight) : 0;
    const depths = things.map(({ body }) => (body.enabled ? room.depthOf(body.getCenterOfMass()) : Infinity));
    const depth = Math.max(...depths);
    const deepest = depths.indexOf(depth);
    const gains = things.map((_, i) => each[i].total - (before[i]?.total ?? 0));
    const gainer = gains.indexOf(Math.max(...gains));
    if (trace) {
      trace(`${step}: ${energy.toPrecision(6)} J, ${excess.toFixed(2)} of the allowance`);
      for (const i of new Set([deepest, gainer])) trace(`    body ${i} ${describe(things[i].body, room, depths[i])}`);
    }
    const behind = `${depth.toPrecision(3)} m behind a wall's face`;
    if (depth > room.thickness + things[deepest].size / 2) fail('got out', deepest, step, `got out, ${behind}`);
    else if (!(depth <= SINKING)) fail('sank in', deepest, step, `sank in, ${behind}`);
    else if (!(excess <= 1)) fail('gained', gainer, step, `led a gain of ${excess.toPrecision(3)} allowances`);
    lowest = Math.min(lowest, energy);
    mostKinetic = Math.max(
      mostKinetic,
      each.reduce((sum, { kinetic }) => sum + kinetic, 0),
    );
    before = each;
  }
  world.dispose();
  return result;
}

function describe(body, room, depth) {
  const [frame] = room.bodies;
  const text = (vector) => vector.map((part) => part.toPrecision(5)).join(' ');
  const [place, motion] = [frame.getLocalPoint(body.getCenterOfMass()), frame.getLocalVector(body.getLinearVelocity())];
  const spin = Math.hypot(...body.getAngularVelocity());
  return `at ${text(place)} (depth ${depth.toPrecision(3)}), moving ${text(motion)}, spin ${spin.toPrecision(4)}`;
}

/** A line for each label: how many rooms with each of its values failed, and out of how many if rooms that pass have it. */
export function tallyFailures(results: RoomResult[]) {
  const failed = results.filter(({ failure }) => failure);
  return Object.keys(failed[0]?.labels ?? {}).map((label) => {
    const count = (list, value) => list.filter(({ labels }) => labels[label] === value).length;
    const isOfRoom = results.every(({ labels }) => label in labels);
    const values = [...new Set(failed.map(({ labels }) => labels[label]))].sort();
    const parts = values.map(
      (value) => `${value}: ${count(failed, value)}${isOfRoom ? `/${count(results, value)}` : ''}`,
    );
    return `by ${label.padEnd(7)} ${parts.join(', ')}`;
  });
}
