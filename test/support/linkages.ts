/**
 * Seeded trees and loops of joints, with no motors. They must hold together, gain no energy and come to rest. To watch one:
 *
 *     npm run soak -- --only linkages --seed 17 --linkages 1 --trace
 */

import { box, capsule, sphere, World } from 'ballast-physics';
import { Random } from '../../examples/scenes/random';
import { JointRecord } from '../../src/joints/joint-record';
import { Vec3 } from '../../src/math/vec3';
import { heightOf, kineticEnergyOf } from './energy';
import { G, speedOf } from './worlds';

/** Metres that a joint may be open at rest. */
const GAP = 0.001;

/**
 * Its energy may never pass what it started with, but for a lift of its weight by `GAP`. From a later low it may also rise by
 * this share of the most kinetic energy that it has had: the inertia that steadies light links holds some, and gives it back.
 */
const KINETIC_SHARE = 0.05;

const SECONDS = 40;

const KINDS = [
  () => ({ type: 'ball' }),
  () => ({ type: 'hinge' }),
  () => ({ type: 'fixed' }),
  (random) => ({ type: 'hinge', limits: { min: -random.between(0.02, 1), max: random.between(0.02, 1) } }),
  (random) => ({ type: 'ball', swingLimit: random.between(0.1, 1.2), twistLimits: { min: -0.5, max: 0.5 } }),
  (random) => ({ type: 'slider', limits: { min: -random.between(0.01, 0.3), max: random.between(0.01, 0.3) } }),
];

export function createLinkage(seed: number) {
  const random = new Random(seed);
  const count = Math.round(2 * 12 ** random.next());
  const decades = random.pick([0, 1, 2, 3, 4]);
  const loops = random.pick([0, 0, 1, 2, 4]);
  const world = new World();
  world.setLayerCollision(0, 0, false);
  const direction = () => {
    const parts = [0, 0, 0].map(() => random.between(-1, 1));
    return parts.map((part) => part / Math.hypot(...parts));
  };
  const shapes = [box({ size: [0.4, 0.1, 0.2] }), capsule({ radius: 0.05, height: 0.5 }), sphere({ radius: 0.15 })];
  const bodies = [];
  const join = (body, connectedBody, far) => {
    const anchor = body.getLocalPoint(body.getPosition().map((part, i) => (part + far[i]) / 2));
    world.createJoint({ ...random.pick(KINDS)(random), body, connectedBody, anchor, axis: direction() });
  };
  for (let i = 0; i < count; i++) {
    const parent = random.next() < 0.6 ? bodies.at(-1) : random.pick(bodies);
    const from = parent?.getPosition() ?? [0, 0, 0];
    const body = world.createBody({
      shape: random.pick(shapes),
      mass: 10 ** (decades * random.between(-0.5, 0.5)),
      position: direction().map((part, k) => from[k] + 0.5 * part),
      linearDamping: 1,
      angularDamping: 1,
    });
    join(body, parent, from);
    bodies.push(body);
  }
  for (let i = 0; i < loops; i++) {
    const [body, other] = [random.pick(bodies), random.pick(bodies)];
    if (other === body) join(body, undefined, body.getWorldPoint(direction()));
    else join(body, other, other.getPosition());
  }
  return { world, bodies, name: `seed ${seed}, ${count} bodies with ${loops} loops, masses over ${decades} decades` };
}

/** Returns what went wrong, if anything. */
export function playLinkage(seed: number, trace?: (line: string) => void): string[] {
  const { world, bodies, name } = createLinkage(seed);
  const weight = G * bodies.reduce((sum, body) => sum + body.mass, 0);
  const widestGap = () => Math.max(...world.joints.map(gapOf));
  let [first, lowest, mostKinetic, excess] = [undefined, Infinity, 0, 0];
  while (world.time < SECONDS && !bodies.every((body) => body.isSleeping)) {
    const kinetic = bodies.reduce((sum, body) => sum + kineticEnergyOf(body), 0);
    const energy = bodies.reduce((sum, body) => sum + G * body.mass * heightOf(body, world), kinetic);
    first ??= energy;
    excess = Math.max(
      excess,
      (energy - first) / (GAP * weight),
      (energy - lowest) / (KINETIC_SHARE * mostKinetic + GAP * weight),
    );
    lowest = Math.min(lowest, energy + strainEnergyOf(world));
    mostKinetic = Math.max(mostKinetic, kinetic);
    trace?.(`${world.time.toFixed(2)} s: ${energy.toFixed(4)} J, ${kinetic.toFixed(4)} kinetic, gap ${widestGap()}`);
    world.step();
  }
  const fastest = Math.max(...bodies.map(speedOf));
  const faults = [
    !(excess <= 1) && `gained ${excess.toPrecision(3)} times the energy allowed`,
    !(widestGap() < GAP) && `a joint is open by ${widestGap().toPrecision(3)} m`,
    !bodies.every((body) => body.isSleeping) && `still awake, at ${fastest.toPrecision(3)} m/s`,
  ];
  world.dispose();
  return faults.filter(Boolean).map((fault) => `${name}: ${fault}`);
}

/** Joules. A joint is a very stiff spring, and a loop that is snatched straight stores in it what it then gives back. */
function strainEnergyOf(world) {
  return world.joints.reduce((sum, joint) => {
    const force = joint.joints.table.vector(joint.slot, JointRecord.lockForces, new Vec3());
    return sum + (force.length() * gapOf(joint)) / 2;
  }, 0);
}

/** A slider's anchors may be apart along its axis, within its limits. */
function gapOf(joint) {
  if (joint.type !== 'slider') return joint.distance;
  const { translation, distance, limits } = joint;
  const across = Math.sqrt(Math.max(distance ** 2 - translation ** 2, 0));
  return Math.hypot(across, Math.max(limits.min - translation, translation - limits.max, 0));
}
