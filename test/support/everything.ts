/**
 * One small scene that uses every feature. It serves the check across engines and the tests of saves, so it uses only
 * arithmetic that is the same everywhere, and its script depends on nothing but the world's state.
 */

import {
  box,
  CharacterController,
  CharacterMotor,
  capsule,
  cone,
  convexHull,
  cylinder,
  explode,
  FloatingCharacter,
  Grab,
  heightfield,
  plane,
  RaycastVehicle,
  RigidbodyCharacter,
  scaled,
  sphere,
  triangleMesh,
  Water,
  Wind,
  World,
} from 'ballast-physics';
import { cos, sin, turn, Y_AXIS } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';

const DETECTIONS = ['discrete', 'continuous', 'continuousDynamic', 'speculative'];
const COMBINES = ['average', 'minimum', 'multiply', 'maximum'];
const GHOST_LAYER = 5;

/** The objects that the script needs have lower ids than this. */
const LAST_NAMED_ID = 400;

const named = (name) => ({ userData: { name } });
const block = (...size) => box({ size });
const waves = (x, z, time) => 0.1 * sin(x + 2 * time) * cos(z);
const avoidsGhosts = (collider) => collider.layer !== GHOST_LAYER;

function buildScenery(world, random) {
  const fixed = (shape, position, options?) => world.createBody({ type: 'static', shape, position, ...options });
  const heights = Array.from({ length: 64 }, (_, i) => (i === 9 ? Number.NaN : random.between(0, 0.4)));
  const ramp = triangleMesh({
    vertices: [0, 0, 0, 4, 0, 0, 0, 1, 4, 4, 1, 4],
    indices: [0, 2, 1, 1, 2, 3],
    doubleSided: true,
  });
  fixed(plane(), [0, 0, 0], named('ground'));
  fixed(heightfield({ heights, columns: 8, rows: 8, cellSize: [1, 1.2] }), [0, 0.05, 0]);
  fixed(ramp, [8, 0, -2]);
  fixed(scaled(ramp, [-1, 1, 1]), [8, 0, 3]);
  fixed(block(4, 0.2, 2), [0, 1.5, 0], { material: { surfaceVelocity: [1, 0, 0] } });
  fixed(block(2, 0.1, 2), [3, 1, 0], { modifiableContacts: true });
  fixed(block(0.05, 6, 6), [-6, 3, 0]);
  fixed(sphere({ radius: 2 }), [2, 1, 0], { isTrigger: true, ...named('sensor') });
  for (let i = 0; i < 3; i++) fixed(block(3, 0.2, 3 - 0.8 * i), [-12, 0.1 + 0.2 * i, 10]);
  world.createBody({
    type: 'kinematic',
    shape: cylinder({ radius: 2, height: 0.2 }),
    position: [-12, 0.1, 0],
    reportKinematicContacts: true,
    ...named('platform'),
  });
  world.setLayerCollision(GHOST_LAYER, 1, false);
}

function buildBodies(world, random) {
  const shapes = [
    sphere({ radius: 0.3 }),
    block(0.6, 0.4, 0.5),
    capsule({ radius: 0.2, height: 0.8 }),
    cylinder({ radius: 0.3, height: 0.5 }),
    cone({ radius: 0.3, height: 0.6 }),
    convexHull({ points: Array.from({ length: 60 }, () => random.direction().map((x) => 0.35 * x)) }),
    scaled(sphere({ radius: 0.3 }), [1, 0.6, 1.4]),
  ];
  const bodies = Array.from({ length: 21 }, (_, i) =>
    world.createBody({
      shape: shapes[i % shapes.length],
      position: [random.between(-2, 9), 2 + 0.3 * i, random.between(-1, 1)],
      rotation: random.rotation(),
      angularVelocity: random.vector(3),
      ...(i % 2 ? { mass: 1 + i } : { density: 400 }),
      layer: i % 3,
      collisionDetection: DETECTIONS[i % 4],
      material: {
        staticFriction: 0.8,
        dynamicFriction: 0.5,
        bounciness: 0.1 * (i % 6),
        rollingResistance: 0.05,
        bounceCombine: COMBINES[i % 4],
      },
    }),
  );
  world.ignoreCollision(bodies[0], bodies[1].colliders[0]);
  const parts = [-0.4, 0.4].map((x, i) => ({
    shape: shapes[i],
    position: [x, 0, 0],
    rotation: random.rotation(),
    excludeLayers: [2],
    layerPriority: i,
  }));
  world.createBody({
    colliders: parts,
    position: [0, 9, 0],
    centerOfMass: [0.1, 0, 0],
    linearDamping: 0.1,
    userData: ['ünïcödé 🎲', 1.5, null, { deep: true }],
  });
  world.createBody({
    shape: shapes[1],
    position: [-2, 3, 3],
    lockRotation: [true, false, true],
    lockPosition: [false, false, true],
    inertia: [1, 2, 3],
    layer: GHOST_LAYER,
  });
  world.createBody({ shape: shapes[0], position: [0, 20, 0], enabled: false });
  for (let i = 0; i < 4; i++)
    world.createBody({ shape: block(1, 1, 1), position: [20, 0.5 + i, -20], ...named(`tower${i}`) });
  for (const [i, mass] of [1, 500].entries())
    world.createBody({ shape: block(1, 1, 1), mass, position: [24, 0.5 + i, -20], canSleep: false });
}

function buildJoints(world) {
  const spring = { stiffness: 40, damping: 1 };
  const kinds = [
    { type: 'hinge', axis: [0, 0, 1], motor: { speed: 6, maxTorque: 400 }, ...named('wheel') },
    { type: 'hinge', axis: [0, 0, 1], limits: { min: -1, max: 0.5 }, spring: { ...spring, target: 0.3 } },
    {
      type: 'ball',
      swingLimit: 0.8,
      twistLimits: { min: -0.3, max: 0.3 },
      friction: 0.1,
      spring: { ...spring, target: turn(Y_AXIS, 0.3) },
    },
    { type: 'slider', axis: [1, 1, 0], limits: { min: -0.5, max: 0.5 }, motor: { speed: 1, maxForce: 5 } },
    { type: 'distance', connectedAnchor: [0, 7, -4], maxDistance: 6 },
    { type: 'spring', ...spring, restLength: 0.5 },
    {
      type: 'configurable',
      secondaryAxis: [0, 1, 1],
      linearY: { spring },
      angularX: 'free',
      angularZ: { limits: { max: 0.4 } },
    },
    { type: 'fixed', breakForce: 5, ...named('weak') },
    {
      type: 'ball',
      swingLimit: [0.4, 0.9],
      restRotation: turn(Y_AXIS, 0.2),
      spring: { frequency: 1, dampingRatio: 0.2, targetSpeed: [1, 0, 1], maxTorque: 5 },
    },
    { type: 'hinge', axis: [0, 0, 1], limits: { min: -0.6, bounciness: 0.7 }, friction: 0.5 },
    { type: 'slider', axis: [1, 1, 0], limits: { min: -0.2, spring: { frequency: 2 } } },
    { type: 'distance', connectedAnchor: [0, 7, -19], minDistance: 1, motor: { speed: -1, maxForce: 90 } },
  ];
  const link = (x, z) => world.createBody({ shape: block(0.8, 0.2, 0.2), position: [x, 4, z] });
  for (const [i, kind] of kinds.entries()) {
    const body = link(0, -8 - i);
    world.createJoint({ body, anchor: [-0.5, 0, 0], ...kind });
    world.createJoint({
      type: 'ball',
      body: link(1, -8 - i),
      connectedBody: body,
      anchor: [-0.5, 0, 0],
      enableCollision: i === 2,
    });
  }
}

function buildMachines(world) {
  const part = (x, y, z, options = {}) =>
    world.createBody({ shape: block(0.4, 0.3, 0.2), position: [x, y, z], ...options });
  const frame = part(6, 4, -9);
  world.createJoint({ type: 'ball', body: frame, anchor: [0, 1, 0] });
  const mount = (x, options) =>
    world.createJoint({ body: part(x, 4, -9), connectedBody: frame, axis: [0, 0, 1], ...options });
  const pinion = mount(6.6, { type: 'hinge', motor: { speed: 9, maxTorque: 3 } });
  world.createJoint({ type: 'gear', joint: mount(5.4, { type: 'hinge' }), connectedJoint: pinion, ratio: -2.5 });
  world.createJoint({
    type: 'gear',
    joint: mount(7.2, { type: 'slider', limits: { max: 0.5 } }),
    connectedJoint: pinion,
    ratio: 0.05,
  });
  world.createJoint({
    type: 'pulley',
    body: part(6, 3, -12),
    connectedBody: part(8, 3, -12),
    anchor: [0.1, 0.15, 0],
    pivot: [6.3, 6, -12],
    connectedPivot: [8, 4, -12],
    ratio: 2,
  });
  const points = [
    [6, 5, -15],
    [8, 3, -14],
    [9, 4, -16],
    [7, 2, -17],
  ];
  world.createJoint({
    type: 'path',
    body: part(6, 5, -15),
    points,
    closed: true,
    align: true,
    motor: { speed: 3, maxForce: 400 },
  });
  world.createJoint({
    type: 'path',
    body: part(8, 2.7, -14),
    anchor: [0, 0.3, 0],
    points,
    limits: { min: 2.5, max: 3.6, bounciness: 0.5 },
    friction: 1,
  });
}

function buildCharacters(world) {
  const movers = [
    new CharacterController(world, { position: [-12, 0.2, 0], filter: avoidsGhosts, ...named('player') }),
    new CharacterController(world, { position: [0, 0.5, -3], strategy: 'depenetrate' }),
    new RigidbodyCharacter(world, { position: [-12, 0, 6], mass: 50 }),
    new FloatingCharacter(world, { position: [-15, 0, 8], floatHeight: 0.25 }),
  ];
  for (const [i, mover] of movers.entries()) new CharacterMotor(mover, { runSpeed: 3 + i, airJumps: i % 2 });
  const parcel = world.createBody({ shape: block(0.3, 0.3, 0.3), position: [-12, 1.4, 0.8] });
  new Grab(world, {
    body: parcel,
    carrier: movers[0],
    offset: [0, 1.2, 0.8],
    breakDistance: Infinity,
    ...named('grab'),
  });
}

function buildSandbox(world) {
  const region = (position) =>
    world.createBody({ type: 'static', shape: block(8, 6, 8), position, isTrigger: true }).colliders[0];
  new Water(world, { region: region([20, 0, 10]), level: 2, flow: [0.05, 0, 0], surface: waves, ...named('pool') });
  for (let i = 0; i < 3; i++)
    world.createBody({
      shape: i ? block(1, 0.4, 0.6) : sphere({ radius: 0.4 }),
      density: 300 + 400 * i,
      position: [18 + 1.5 * i, 3, 10],
    });
  const hull = cylinder({ radius: 0.4, topRadius: 0.6, height: 0.5 });
  const mast = capsule({ radius: 0.08, topRadius: 0.04, height: 0.8 });
  const colliders = [
    { shape: hull, isSolid: false },
    { shape: mast },
    { shape: block(0.5, 0, 0.5), position: [0, -0.4, 0] },
  ];
  world.createBody({ colliders, mass: 150, position: [20, 2.2, 12.5] });
  new Wind(world, {
    region: region([0, 3, -11]),
    velocity: [6, 0, 2],
    gust: { strength: 0.5 },
    seed: 7,
    ...named('wind'),
  });
  new Wind(world, { region: region([-13, 3, 8]), acceleration: [0.5, 0, 0], affectsCharacters: true });
  const chassis = world.createBody({ shape: block(1.6, 0.4, 3), mass: 800, position: [0, 0.8, 30] });
  const wheels = [-1.1, 1.1].flatMap((z) => [-0.8, 0.8].map((x) => ({ position: [x, -0.1, z] })));
  new RaycastVehicle(world, { chassis, wheels, maxSpeed: 6, ...named('car') });
}

/** The objects that have names, by name. */
export function findNamed(world) {
  const objects = Array.from({ length: LAST_NAMED_ID }, (_, id) => world.getById(id)).filter(
    (each) => each?.userData?.name,
  );
  return Object.fromEntries(objects.map((object) => [object.userData.name, object]));
}

/** Gives a new or a loaded world all that a save cannot hold. */
export function direct(world) {
  const { platform, player, pool, car, tower3, sensor } = findNamed(world);
  player.set({ filter: avoidsGhosts });
  pool.set({ surface: waves });
  world.modifyContacts((contact) => {
    contact.enabled = contact.normal[1] < 0;
  });
  sensor.on('triggerEnter', ({ otherBody }) => otherBody.isRemoved || otherBody.addForce([0, 1, 0], 'velocityChange'));
  world.on('beforeStep', () => {
    const { stepCount: step, time } = world;
    platform.movePosition([-12 + sin(time), 0.1, 0]);
    platform.moveRotation(turn(Y_AXIS, 0.3 * time));
    for (const [i, { motor }] of world.movers.entries()) {
      motor.setInput({
        move: [sin(2 * time + i), 0, cos(2 * time + i)],
        jump: step % 130 > 110,
        crouch: step % 300 > 250,
      });
    }
    car.setInput({ throttle: 1, steer: 0.6, handbrake: step % 400 > 370 });
    if (step % 250 === 200) explode(world, { position: [3, 0, 0], radius: 6, strength: 15, upwardsModifier: 1 });
    if (step === 600) tower3.addForceAtPosition([4, 0, 0], [20, 4, -20.3], 'impulse');
    if (step % 50 !== 20) return;
    world.bodies.find((body) => body.userData === 'bullet')?.remove();
    const aim = world.raycast([0, 3, 0], [-1, -0.1 * sin(time), 0]);
    world.createBody({
      shape: sphere({ radius: 0.05 }),
      position: [0, 3, 0],
      linearVelocity: [-30 * (aim?.distance ?? 1), 0, 0],
      userData: 'bullet',
    });
  });
  return world;
}

export function createEverything(options = {}) {
  const world = new World({ gravity: [0, -9.8, 0], bounceThreshold: 1, ...options });
  const random = new Random(8);
  for (const build of [buildScenery, buildBodies, buildJoints, buildCharacters, buildSandbox, buildMachines])
    build(world, random);
  return direct(world);
}
