/**
 * Seeded scenes with no motors, and the check that they never gain energy. To watch one seed, step by step:
 *
 *     npm run soak -- --only energy --seed 17 --scenes 1 --trace
 */

import { box, capsule, cone, convexHull, cylinder, sphere, World } from 'ballast-physics';
import { Random } from '../../examples/scenes/random';
import { BodyRecord } from '../../src/dynamics/bodies/body-record';
import { ManifoldRecord } from '../../src/dynamics/contacts/contact-record';

const G = 9.81;

/** What a scene may gain: this share of the most kinetic energy that it has had, and a lift of its weight by these metres. */
const KINETIC_SHARE = 0.01;
const LIFT = 0.005;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export function kineticEnergyOf(body) {
  const velocity = body.getLinearVelocity();
  const spin = body.getLocalVector(body.getAngularVelocity());
  const inertia = body.getInertia();
  const momentum = [0, 3, 6].map((row) => dot(inertia.slice(row, row + 3), spin));
  return (body.mass * dot(velocity, velocity) + dot(momentum, spin)) / 2;
}

/**
 * Metres: how high a body's centre of mass was when it had the velocity that it reports. That is the mean over its last substep,
 * and so is half a substep old. With the height of now, an elastic ball would seem to lose energy in flight and gain it at each bounce.
 */
export function heightOf(body, world) {
  const substeps = Math.max(world.substeps, world.context.simulation.bodies.int(body.slot, BodyRecord.substeps));
  return body.getCenterOfMass()[1] - (body.getLinearVelocity()[1] * world.fixedStep) / substeps / 2;
}

/** Makes the bodies of one scene. Each fits in a ball of diameter 1. */
class Maker {
  readonly bodies = [];

  constructor(
    readonly world: World,
    readonly random: Random,
    readonly traits: { isThin: boolean; decades: number; bounciness: number[] },
  ) {}

  material = () => ({
    bounciness: this.random.pick(this.traits.bounciness),
    friction: this.random.pick([0, 0.3, 0.6, 1]),
  });

  mass = () => 10 ** (this.traits.decades * this.random.between(-0.5, 0.5));

  shape() {
    const { random } = this;
    const side = () => random.between(0.25, 0.55);
    const thin = () => 10 ** random.between(-2, -1.3);
    const hull = (size) =>
      convexHull({ points: Array.from({ length: 12 }, () => random.vector(0.5).map((x, i) => x * size[i])) });
    const plump = [
      () => box({ size: [side(), side(), side()] }),
      () => sphere({ radius: side() / 2 }),
      () => capsule({ radius: side() / 4, height: 0.8 }),
      () => cylinder({ radius: side() / 2, height: side() }),
      () => cone({ radius: side() / 2, height: side() }),
      () => hull([0.55, 0.55, 0.55]),
    ];
    const slender = [
      () => box({ size: [0.9, thin(), thin()] }),
      () => box({ size: [0.7, thin(), side()] }),
      () => capsule({ radius: thin() / 2, height: 0.9 }),
      () => cylinder({ radius: side() / 2, height: thin() }),
      () => hull([0.9, thin(), 0.3]),
    ];
    return random.pick(this.traits.isThin && random.next() < 0.7 ? slender : plump)();
  }

  add(options) {
    const body = this.world.createBody({ mass: this.mass(), material: this.material(), angularDamping: 0, ...options });
    this.bodies.push(body);
    return body;
  }

  /** Throws `count` bodies from a grid of 3 × 3 to a layer. */
  scatter(count, height, speed) {
    const { random } = this;
    for (let i = 0; i < count; i++) {
      this.add({
        shape: this.shape(),
        position: [1.05 * ((i % 3) - 1), height + 1.05 * Math.floor(i / 9), 1.05 * ((Math.floor(i / 3) % 3) - 1)],
        rotation: random.rotation(),
        linearVelocity: random.vector(speed),
        angularVelocity: random.vector(2 * speed),
      });
    }
  }

  /** A floor at y = 0, and four walls and a ceiling, all 2 m thick. */
  room(width, height) {
    for (const axis of [0, 1, 2]) {
      for (const sign of [-1, 1]) {
        const position = [0, height / 2, 0];
        const size = [width + 4, height + 4, width + 4];
        position[axis] += sign * (size[axis] / 2 - 1);
        size[axis] = 2;
        this.world.createBody({ type: 'static', shape: box({ size }), position, material: this.material() });
      }
    }
  }
}

const LAYOUTS: Record<string, (maker: Maker, count: number) => void> = {
  pile(maker, count) {
    maker.room(3.4, 3 + count / 8);
    maker.scatter(count, 1, 2);
  },
  gas(maker, count) {
    maker.world.set({ gravity: [0, 0, 0] });
    maker.room(3.4, 1.5 + count / 8);
    maker.scatter(count, 0.6, 4);
  },
  plate(maker, count) {
    const side = Math.ceil(Math.sqrt(2 * count));
    const thickness = maker.traits.isThin ? 0.02 : 0.15;
    maker.room(0.4 * side + 4, 6);
    maker.add({ shape: box({ size: [0.4 * side, thickness, 0.4 * side] }), position: [0, thickness / 2, 0] });
    const shape = box({ size: [0.3, 0.3, 0.3] });
    const across = (place) => 0.4 * (place - (side - 1) / 2);
    for (let i = 0; i < side * side; i++) {
      maker.add({ shape, position: [across(i % side), thickness + 0.15, across(Math.floor(i / side))] });
    }
    maker.scatter(maker.random.pick([0, 2]), 1.2, 1);
  },
  /** A chain that starts level and swings down from a hook, among falling bodies. */
  chain(maker, count) {
    const { random, world } = maker;
    const length = 2 + Math.floor(count / 4);
    maker.room(2.2 * length + 2, 8 + count / 8);
    let connectedBody = null;
    for (let i = 0; i < length; i++) {
      const body = maker.add({ shape: maker.shape(), position: [1.05 * i - 1, 2.5, 0], rotation: random.rotation() });
      const type = random.pick(['ball', 'ball', 'hinge', 'fixed']);
      const anchor = body.getLocalPoint([1.05 * i - 1.525, 2.5, 0]);
      world.createJoint({ type, body, connectedBody, anchor, ...(type === 'hinge' && { axis: random.direction() }) });
      connectedBody = body;
    }
    maker.scatter(Math.floor(count / 2), 3.6, 2);
  },
  /** One body with a ring of others joined to it, dropped. */
  hub(maker, count) {
    const { random, world } = maker;
    const spokes = 3 + Math.floor(count / 3);
    const radius = 1 + spokes / 6;
    maker.room(2 * radius + 4, 6);
    const connectedBody = maker.add({ shape: cylinder({ radius: radius - 0.55, height: 0.2 }), position: [0, 1.2, 0] });
    for (let i = 0; i < spokes; i++) {
      const angle = (2 * Math.PI * i) / spokes;
      const at = (distance) => [distance * Math.cos(angle), 1.2, distance * Math.sin(angle)];
      const body = maker.add({ shape: maker.shape(), position: at(radius), rotation: random.rotation() });
      const anchor = body.getLocalPoint(at(radius - 0.5));
      world.createJoint({ type: random.pick(['ball', 'fixed']), body, connectedBody, anchor });
    }
    maker.scatter(3, 2.4, 2);
  },
};

/** Metres: the deepest overlap. Pushing it out lifts what lies on it, and that is only paying back what sinking took. */
function deepestOverlap(world) {
  const { manifolds, awakeManifolds } = world.context.simulation;
  const slots = [...awakeManifolds.i32.subarray(0, awakeManifolds.count)];
  return slots.reduce((most, slot) => Math.max(most, -manifolds.float(slot, ManifoldRecord.separation)), 0);
}

/** Builds a seed's scene. Consecutive seeds go through the layouts. */
export function createEnergyScene(seed: number) {
  const random = new Random(seed);
  const layout = Object.keys(LAYOUTS)[seed % Object.keys(LAYOUTS).length];
  const traits = {
    isThin: random.next() < 0.4,
    decades: random.pick([0, 1, 2, 4]),
    bounciness: random.pick([[0], [0.6], [1], [0, 0.3, 0.8, 1]]),
  };
  const count = Math.round(4 * 10 ** random.next());
  const bounceThreshold = random.pick([2, 0.2]);
  const world = new World({ canSleep: false, bounceThreshold });
  const maker = new Maker(world, random, traits);
  LAYOUTS[layout](maker, count);
  const { bodies } = maker;
  const name =
    `${layout} of ${bodies.length} ${traits.isThin ? 'thin' : 'plump'} bodies, masses over ${traits.decades} decades, ` +
    `bounciness ${traits.bounciness.join('/')} from ${bounceThreshold} m/s`;
  return { world, bodies, name, gravity: layout === 'gas' ? 0 : G };
}

/**
 * Plays a seed's scene. `excess` is the most by which its energy ever rose above an earlier low, as a share of what is
 * allowed, so above 1 is a failure.
 */
export function playEnergyScene(seed: number, steps: number, trace?: (line: string) => void) {
  const { world, bodies, name, gravity } = createEnergyScene(seed);
  const weight = gravity * bodies.reduce((sum, body) => sum + body.mass, 0);
  const worst = { excess: 0, step: 0, gain: 0 };
  let lowest = Infinity;
  let mostKinetic = 0;
  for (let step = 0; step <= steps; step++) {
    const each = bodies.map(kineticEnergyOf);
    const kinetic = each.reduce((sum, energy) => sum + energy, 0);
    const energy = bodies.reduce((sum, body) => sum + gravity * body.mass * heightOf(body, world), kinetic);
    const gain = energy - lowest;
    const excess = bodies.every((body) => body.enabled)
      ? gain / (KINETIC_SHARE * mostKinetic + LIFT * weight)
      : Infinity;
    if (!(excess <= worst.excess)) Object.assign(worst, { excess, step, gain });
    lowest = Math.min(lowest, energy + weight * deepestOverlap(world));
    if (worst.excess <= 1) mostKinetic = Math.max(mostKinetic, kinetic);
    const liveliest = each.indexOf(Math.max(...each));
    trace?.(
      `${step}: ${energy.toFixed(4)} J, ${kinetic.toFixed(4)} kinetic, most in body ${liveliest}; ${excess.toFixed(2)}`,
    );
    world.step();
  }
  world.dispose();
  const report =
    `seed ${seed}, ${name}: gained ${worst.gain.toPrecision(3)} J by step ${worst.step}, ` +
    `${worst.excess.toPrecision(3)} times the allowance`;
  return { excess: worst.excess, report };
}
