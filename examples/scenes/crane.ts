import { type Body, box, cylinder, type Joint, sphere, World } from 'ballast-physics';
import { vec3 } from 'gl-matrix';
import { turn, type Vector, X_AXIS, Y_AXIS } from './geometry';
import { addBlock, addFloor, COLORS, part, WOODS } from './kit';
import { optionSlider } from './player';
import type { Scene } from './scene';

/** Metres. The lift stands where the jib points after a quarter of a turn. */
const JIB = { height: 7, reach: 5 };
const TRAVEL = 2;
const DECK_HEIGHT = 2.2;
const SHEAVE_HEIGHT = 5;

/** The driver's round: at each time in seconds, the jib's angle, the trolley's travel and the metres of cable that are out. */
const ROUND = [
  [0, 0, 0, 5.65],
  [1, 0, 0, 5.65],
  [4, 0, 0, 2.45],
  [10, Math.PI / 2, TRAVEL, 2.45],
  [12, Math.PI / 2, TRAVEL, 2.45],
  [16, Math.PI / 2, TRAVEL, 5.65],
  [17, Math.PI / 2, TRAVEL, 5.65],
  [21, Math.PI / 2, TRAVEL, 2.45],
  [27, 0, 0, 2.45],
  [29, 0, 0, 2.45],
  [32, 0, 0, 5.65],
];

/** 1/s: how briskly the motors make up for being behind. */
const GAIN = 4;

/** What is wanted at a time, easing from each entry of the round to the next. */
function plan(time: number): number[] {
  const now = time % ROUND[ROUND.length - 1][0];
  const next = ROUND.findIndex(([start]) => start > now);
  const [[start, ...from], [end, ...to]] = [ROUND[next - 1], ROUND[next]];
  const t = (now - start) / (end - start);
  return from.map((value, i) => value + (to[i] - value) * t * t * (3 - 2 * t));
}

function buildJib(world: World): Joint {
  addBlock(world, [0.6, JIB.height, 0.6], [0, JIB.height / 2, 0], COLORS.yellow);
  addBlock(world, [2, 0.4, 2], [0, 0.2, 0], COLORS.stone);
  const colliders = [
    part(box({ size: [JIB.reach + 2.4, 0.35, 0.4] }), [JIB.reach / 2 - 0.9, 0.2, 0], COLORS.yellow),
    part(box({ size: [1, 0.9, 0.8] }), [-1.8, 0.1, 0], COLORS.stone),
    part(box({ size: [0.9, 0.7, 0.8] }), [0, 0.72, 0], COLORS.blue),
  ];
  const body = world.createBody({ colliders, mass: 3000, position: [0, JIB.height, 0] });
  return world.createJoint({ type: 'hinge', body, axis: Y_AXIS, motor: { maxTorque: 200_000 } });
}

function buildTrolley(jib: Body, x: number): Joint {
  const { world } = jib;
  const body = addBlock(world, [0.6, 0.3, 0.55], [x, JIB.height - 0.15, 0], COLORS.red, { type: 'dynamic', mass: 50 });
  const limits = { min: -1.5, max: TRAVEL };
  return world.createJoint({
    type: 'slider',
    body,
    connectedBody: jib,
    axis: X_AXIS,
    limits,
    motor: { maxForce: 20_000 },
  });
}

/** A deck of 400 kg, which 1,200 kg on two falls of rope hold at the top of its rails until it is loaded. */
function buildLift(world: World): Joint {
  const z = -JIB.reach;
  const moving = (mass: number) => ({ type: 'dynamic', mass }) as const;
  const deck = addBlock(world, [2, 0.15, 2], [0, DECK_HEIGHT, z], COLORS.teal, moving(400));
  const weight = addBlock(world, [0.6, 0.6, 0.6], [-2.4, 0.9, z], COLORS.iron, moving(1200));
  world.createJoint({
    type: 'slider',
    body: deck,
    axis: Y_AXIS,
    limits: { min: 0.1 - DECK_HEIGHT, max: 0 },
    friction: 400,
  });
  addBlock(world, [0.2, SHEAVE_HEIGHT, 0.2], [-1.65, SHEAVE_HEIGHT / 2, z - 0.2], COLORS.slate);
  addBlock(world, [1.7, 0.2, 0.2], [-1.65, SHEAVE_HEIGHT, z - 0.2], COLORS.slate);
  for (const x of [-1.15, -2.2]) {
    const shape = cylinder({ radius: 0.2, height: 0.12 });
    const rotation = turn(X_AXIS, Math.PI / 2);
    world.createBody({
      type: 'static',
      shape,
      position: [x, SHEAVE_HEIGHT, z],
      rotation,
      userData: { color: COLORS.red },
    });
  }
  return world.createJoint({
    type: 'pulley',
    body: deck,
    anchor: [-0.95, 0, 0],
    pivot: [-0.95, SHEAVE_HEIGHT, z],
    connectedBody: weight,
    connectedAnchor: [0, 0.3, 0],
    connectedPivot: [-2.4, SHEAVE_HEIGHT, z],
    ratio: 2,
  });
}

/** Where a point of a body is drawn. */
function drawnAt(body: Body | null, local: Vector): Vector {
  if (!body) return local;
  vec3.transformQuat(local, local, body.getRenderRotation());
  return vec3.add(local, local, body.getRenderPosition()) as Vector;
}

export const crane: Scene = {
  name: 'crane',
  group: 'Joints',
  description: 'A jib, a trolley and a winch set two tonnes on a lift, which sinks and hauls up its counterweight.',
  create({ kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    const slew = buildJib(world);
    const start = JIB.reach - TRAVEL;
    const trolley = buildTrolley(slew.body, start);
    const pulley = buildLift(world);
    const hook = world.createBody({
      shape: sphere({ radius: 0.14 }),
      mass: 15,
      position: [start, 1.4, 0],
      userData: { color: COLORS.red },
    });
    const userData = { finish: 'crate', color: WOODS[0] };
    const crate = world.createBody({
      shape: box({ size: [1, 1, 1] }),
      mass: 2000,
      position: [start, 0.5, 0],
      linearDamping: 0.8,
      angularDamping: 1,
      userData,
    });
    const sling = world.createJoint({
      type: 'distance',
      body: crate,
      anchor: [0, 0.5, 0],
      connectedBody: hook,
      connectedAnchor: [0, 0, 0],
      maxDistance: 0.4,
      enableCollision: true,
    });
    const winch = world.createJoint({
      type: 'distance',
      body: hook,
      connectedBody: trolley.body,
      connectedAnchor: [0, 0, 0],
      motor: { maxForce: 100_000 },
    });

    world.on('beforeStep', () => {
      const [angle, travel, cable] = plan(world.time);
      slew.set({ motor: { speed: GAIN * (angle - slew.angle) } });
      trolley.set({ motor: { speed: GAIN * (travel - trolley.translation) } });
      winch.set({ motor: { speed: GAIN * (cable - winch.distance) } });
    });

    return {
      world,
      camera: { position: [9, 7, 11], target: [0.5, 3.2, -2] },
      settings: [optionSlider(crate, 'mass', 50, 8000)],
      drawLines(draw) {
        const ends = (joint: Joint) => [
          drawnAt(joint.body, joint.getAnchor()),
          drawnAt(joint.connectedBody, joint.getConnectedAnchor()),
        ];
        const [deck, weight] = ends(pulley);
        const over = (x: number): Vector => [x, SHEAVE_HEIGHT + 0.2, -JIB.reach];
        const ropes = [
          ends(winch),
          ends(sling),
          [deck, pulley.getPivot()],
          [over(-1.15), over(-2.2)],
          [pulley.getConnectedPivot(), weight],
          [weight, [-2.2, SHEAVE_HEIGHT, -JIB.reach]],
        ];
        for (const [from, to] of ropes) draw(from as Vector, to as Vector, COLORS.iron);
      },
      sanity() {
        const heights = [crate, pulley.body].map((body) => body.getPosition()[1].toFixed(2));
        return `crate at ${heights[0]} m on ${winch.distance.toFixed(2)} m of cable, deck at ${heights[1]} m`;
      },
    };
  },
};
