/** Tests of mechanisms. Their bodies start unturned wherever they can, which is all that Rapier's multibodies allow. */

import { vec3 } from 'gl-matrix';
import {
  type Blueprint,
  type BodyData,
  dynamicBody,
  floor,
  GRAVITY,
  type JointData,
  mean,
  positionsOf,
  type ShapeData,
  STEP,
  staticBody,
} from '../../examples/scenes/benchmarks/blueprint';
import { jointGaps, limitOvershoots } from '../../examples/scenes/benchmarks/joint-errors';
import { ragdoll } from '../../examples/scenes/benchmarks/ragdoll-piles';
import { ORIGIN, turn, type Vector, X_AXIS, Y_AXIS, Z_AXIS } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';
import type { Engine } from '../engines/engine';
import {
  advance,
  ballOf,
  boxOf,
  cubeOf,
  cylinderOf,
  lastPosition,
  millimetres,
  percent,
  record,
  simulate,
  type Trial,
  track,
} from './trial';

const DEGREE = Math.PI / 180;
const DOWN: Vector = [0, -1, 0];

type Parts = Pick<JointData, 'type'> & Partial<JointData>;
type Mechanism = Blueprint & { joints: JointData[] };

const times = (direction: Vector, factor: number) => direction.map((part) => part * factor) as Vector;
const copies = (count: number, shape: ShapeData) => Array<ShapeData>(count).fill(shape);

/** Scenery to hang things from at the origin. Its collider is out of their way. */
const createHook = () => staticBody({ type: 'sphere', radius: 0.01 }, [0, 0, -5]);

function join(body: BodyData, connectedBody: BodyData, point: Vector, parts: Parts): JointData {
  const from = ({ position }: BodyData) => vec3.subtract([...ORIGIN], point, position) as Vector;
  return { body, connectedBody, anchor: from(body), connectedAnchor: from(connectedBody), axis: Z_AXIS, ...parts };
}

/** Links in a row from the origin, with joints `pitch` metres apart. */
function chainOf(shapes: ShapeData[], pitch: number, direction: Vector, parts: Parts): Mechanism {
  const bodies = [createHook(), ...shapes.map((shape, i) => dynamicBody(shape, times(direction, (i + 0.5) * pitch)))];
  return { bodies, joints: shapes.map((_, i) => join(bodies[i + 1], bodies[i], times(direction, i * pitch), parts)) };
}

const last = <Item>(items: Item[]) => items[items.length - 1];
const sum = (values: number[]) => values.reduce((a, b) => a + b);

/** m/s: of the fastest body, in each step but the first. */
const topSpeeds = (frames: Float32Array[]): number[] =>
  frames.slice(1).map((poses, step) => {
    const before = positionsOf(frames[step]);
    return Math.max(...positionsOf(poses).map((position, i) => vec3.distance(position, before[i]) / STEP));
  });

/** `figure`, unless something still moves at a centimetre a second in the last second. */
function atRest(frames: Float32Array[], figure: string): string {
  const speed = Math.max(...topSpeeds(frames.slice(-60)));
  return speed < 0.01 ? figure : `moves at ${speed.toPrecision(2)} m/s`;
}

const stretchOf = (share: number) => (share < 1 ? percent(share) : 'breaks up');

function sprungArm(engine: Engine, stiffness: number, damping: number): string {
  const [count, pitch, mass] = [4, 0.375, 6];
  const links = copies(count, boxOf([pitch, 0.1, 0.1], mass));
  const frames = record(engine, chainOf(links, pitch, X_AXIS, { type: 'hinge', spring: { stiffness, damping } }), 8);
  return atRest(frames, millimetres(-lastPosition(last(frames))[1]));
}

function drivenIntoLimits(engine: Engine, limit: number): string {
  const parts = { limits: { min: -limit, max: limit }, motor: { speed: 2, maxForce: 1000 } };
  const links = copies(3, { type: 'capsule', radius: 0.05, height: 0.5 });
  const chain = chainOf(links, 0.5, DOWN, { type: 'hinge', ...parts });
  const frames = record(engine, chain, 6);
  return atRest(frames, (Math.max(...limitOvershoots(chain, last(frames))) / DEGREE).toFixed(2));
}

function blockOnLimit(engine: Engine): string {
  const chain = chainOf([cubeOf(0.3, 10)], 6, X_AXIS, { type: 'hinge', limits: { min: -0.2, max: 0.2 } });
  const frames = record(engine, chain, 6);
  const rest = [3 * Math.cos(0.2), -3 * Math.sin(0.2), 0];
  return atRest(frames, millimetres(vec3.distance(lastPosition(last(frames)), rest)));
}

function weldedBeam(engine: Engine): string {
  const beam = chainOf(copies(10, cubeOf(0.5, 10)), 0.5, X_AXIS, { type: 'fixed' });
  return percent(
    Math.max(
      0,
      -mean(
        track(engine, beam, 6)
          .slice(-120)
          .map(([, y]) => y),
      ) / 5,
    ),
  );
}

function fallOnWeld(engine: Engine): string {
  const [hook, held] = [createHook(), dynamicBody(ballOf(0.25), ORIGIN)];
  const bodies = [hook, held, dynamicBody(cubeOf(0.5, 200), [0, 3.5, 0])];
  const heights = track(engine, { bodies, joints: [join(held, hook, ORIGIN, { type: 'fixed' })] }, 1.5).map(
    ([, y]) => y,
  );
  const landing = heights.findIndex((y, i) => y < 1 && heights[i + 1] >= y - 1e-3);
  return landing < 0 ? 'falls past' : millimetres(Math.max(...heights.slice(landing)) - 0.5);
}

/** The most by which a chain that is let go from level grows longer. */
function swing(engine: Engine, links: ShapeData[], pitch: number): string {
  const chain = chainOf(links, pitch, X_AXIS, { type: 'ball' });
  const gaps = record(engine, chain, 6).map((poses) => sum(jointGaps(chain, poses)));
  return stretchOf(Math.max(...gaps) / (links.length * pitch));
}

function loadedRope(engine: Engine, count: number): string {
  const pitch = 5 / count;
  return swing(engine, [...copies(count, boxOf([pitch, 0.03, 0.03], 0.5 / count)), ballOf(pitch / 2, 80)], pitch);
}

function bridge(engine: Engine): string {
  const planks = Array.from({ length: 20 }, (_, i) => boxOf([0.5, 0.1, 1.5], i === 10 ? 205 : 5));
  const span = chainOf(planks, 0.5, X_AXIS, { type: 'hinge' });
  span.joints.push(join(last(span.bodies), span.bodies[0], [10, 0, 0], { type: 'hinge' }));
  const sag = mean(
    record(engine, span, 8)
      .slice(-120)
      .map((poses) => -positionsOf(poses)[10][1]),
  );
  return sag < 5 ? sag.toFixed(2) : 'breaks up';
}

function fallingRagdoll(engine: Engine): string {
  const { bodies, joints } = ragdoll([0, 4, 0], turn(Z_AXIS, 0.4));
  for (const body of bodies) body.linearVelocity = [0, -50, 0];
  const blueprint = { bodies: [floor(200), ...bodies], joints };
  const frames = record(engine, blueprint, 2);
  if (positionsOf(last(frames)).some(([, y]) => y < -0.5)) return 'goes through';
  return (100 * Math.max(...frames.flatMap((poses) => jointGaps(blueprint, poses)))).toFixed(1);
}

function gyroscope(engine: Engine, spin: number): string {
  const [radius, arm] = [0.3, 0.2];
  const rate = (-GRAVITY * arm) / ((radius * radius * spin) / 2);
  const hook = createHook();
  const wheel: BodyData = {
    ...dynamicBody(cylinderOf(radius, 0.05, 2), [arm, 0, 0], turn(Z_AXIS, -Math.PI / 2)),
    linearVelocity: [0, 0, -rate * arm],
    angularVelocity: [spin, rate, 0],
  };
  const joints = [join(wheel, hook, ORIGIN, { type: 'ball', anchor: [0, -arm, 0] })];
  const path = track(engine, { bodies: [hook, wheel], joints, maxSpin: 1000 }, 5);
  const tilts = path.map(([x, y, z]) => Math.atan2(y, Math.hypot(x, z)) / DEGREE);
  return Math.min(...tilts) < -60
    ? 'falls'
    : Math.abs((mean(tilts.slice(0, 60)) - mean(tilts.slice(-60))) / 4).toFixed(2);
}

function contradictions(engine: Engine): string {
  const speeds = Array.from({ length: 10 }, (_, seed) => {
    const random = new Random(seed + 1);
    const bodies = [createHook(), ...[-1, 0, 1].map((x) => dynamicBody(cubeOf(0.5, 5), [x, 0, 0]))];
    const pairs = [
      [1, 0],
      [2, 1],
      [3, 2],
      [3, 0],
      [2, 0],
      [3, 1],
    ];
    const joints = pairs.map(([b, a]) => {
      const joint = join(bodies[b], bodies[a], random.vector(1), { type: random.pick(['ball', 'hinge', 'fixed']) });
      return { ...joint, anchor: random.vector(0.5), axis: random.pick([X_AXIS, Y_AXIS, Z_AXIS]) };
    });
    return Math.max(...topSpeeds(record(engine, { bodies, joints }, 5)));
  });
  const worst = Math.max(...speeds);
  return worst < 1e4 ? worst.toFixed(0) : 'explodes';
}

function farOpen(engine: Engine): string {
  const [near, far] = [dynamicBody(cubeOf(0.5), ORIGIN), dynamicBody(cubeOf(0.5), [1000, 0, 0])];
  const joints = [join(near, far, [0.5, 0, 0], { type: 'ball', connectedAnchor: [-0.5, 0, 0] })];
  const frames = record(engine, { bodies: [near, far], joints, gravity: ORIGIN }, 2);
  const first = vec3.length(positionsOf(frames[0])[0]) / STEP;
  return Math.max(first, ...topSpeeds(frames)).toFixed(0);
}

/** How far the end of a resting chain strays, in a step of a quarter of a second and the second after it. */
function longStep(engine: Engine): string {
  return simulate(engine, chainOf(copies(10, boxOf([0.1, 0.3, 0.1])), 0.3, DOWN, { type: 'ball' }), (simulation) => {
    const rest = lastPosition(last(advance(simulation, 5)));
    simulation.frame(0.25);
    const frames = [simulation.readings.poses.slice(), ...advance(simulation, 1)];
    return millimetres(Math.max(...frames.map((poses) => vec3.distance(lastPosition(poses), rest))));
  });
}

export const jointTrials: Record<string, Trial> = {
  arm: {
    description: 'A level arm of four links, 1.5 m and 24 kg, on hinge springs of 10⁴ / 10⁶ N·m/rad: sag at rest, mm',
    target: '35 / 0.35, as statics gives',
    run: (engine) => `${sprungArm(engine, 1e4, 200)} / ${sprungArm(engine, 1e6, 1e4)}`,
  },
  'driven-limits': {
    description: 'Motors of 1,000 N·m drive three hinged capsules into limits of 1° / 20°: degrees past them, at rest',
    target: '0.5',
    run: (engine) => `${drivenIntoLimits(engine, DEGREE)} / ${drivenIntoLimits(engine, 20 * DEGREE)}`,
  },
  lever: {
    description: 'A 10 kg block of 0.3 m, hinged 3 m away, rests on its limit: distance from its place, mm',
    target: '2',
    run: blockOnLimit,
  },
  beam: { description: 'Ten 0.5 m blocks welded end to end, level: droop, %', target: '0.5', run: weldedBeam },
  weld: {
    description: '200 kg falls 3 m on a 1 kg ball that is welded in place: rebound, mm',
    target: '10',
    run: fallOnWeld,
  },
  rope: {
    description: 'A 5 m rope of 0.5 kg in 30 / 40 links swings 80 kg: peak stretch, %',
    target: '1',
    run: (engine) => `${loadedRope(engine, 30)} / ${loadedRope(engine, 40)}`,
  },
  whip: {
    description: '21 equal links swung from level: peak stretch, %',
    target: '0.3',
    run: (engine) => swing(engine, copies(21, boxOf([0.5, 0.15, 0.15])), 0.5),
  },
  bridge: {
    description: 'A straight bridge of twenty 0.5 m planks of 5 kg, with 200 kg more in the middle: sag, m',
    target: '0.25',
    run: bridge,
  },
  ragdoll: { description: 'A ragdoll lands at 50 m/s: widest joint gap, cm', target: '3', run: fallingRagdoll },
  gyroscope: {
    description: 'A wheel on a ball joint spins at 100 / 230 rad/s: droop, degrees a second',
    target: '0.3',
    run: (engine) => `${gyroscope(engine, 100)} / ${gyroscope(engine, 230)}`,
  },
  contradictions: {
    description: 'Three bodies held by six joints that contradict each other: top speed in ten scenes, m/s',
    target: '20',
    run: contradictions,
  },
  teleport: { description: 'A ball joint is open by 1 km: top speed of its bodies, m/s', target: '4', run: farOpen },
  'long-step': {
    description: 'A resting chain of 3 m takes one step of 0.25 s: its end strays by, mm',
    target: '2',
    run: longStep,
  },
};
