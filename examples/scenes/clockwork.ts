import { type Body, type BodyOptions, box, convexHull, cylinder, type Joint, sphere, World } from 'ballast-physics';
import { cos, sin, turn, UNTURNED, type Vector, X_AXIS, Y_AXIS, Z_AXIS } from './geometry';
import { addBlock, addFloor, COLORS, part } from './kit';
import { optionSlider } from './player';
import type { Prop, Scene } from './scene';

const TURN = 2 * Math.PI;
/** Metres of radius for each tooth, so that any two wheels mesh. */
const RADIUS_PER_TOOTH = 0.025;
const TOOTH = box({ size: [0.12, 0.065, 0.1] });
/** Metres: the middle of the dial, and how far the weight falls before it is wound up again. */
const DIAL = { x: 0.4, y: 3.6 };
const DROP = 2.4;
const BRASS = 0xd4a537;
/** The pallets are a quarter of a turn apart, which must be a whole number of pins and a half. Lengths are in metres. */
const PINS = { count: 14, circle: 0.5 };
const PIN = cylinder({ radius: 0.018, height: 0.16 });
const PALLET = { width: 0.055, lift: 0.04 };
const OILED = { friction: 0.05 };

/** A toothed disc in the plane `z` of its body. One tooth points `phase` radians round from +X. */
function wheel(teeth: number, z: number, color: number, phase = 0) {
  const radius = teeth * RADIUS_PER_TOOTH;
  const disc = part(cylinder({ radius: radius - 0.05, height: 0.1 }), [0, 0, z], color);
  const rim = Array.from({ length: teeth }, (_, i) => {
    const angle = phase + (TURN * i) / teeth;
    const position: Vector = [(radius - 0.01) * cos(angle), (radius - 0.01) * sin(angle), z];
    return { ...part(TOOTH, position, color), rotation: turn(Z_AXIS, angle) };
  });
  return [{ ...disc, rotation: turn(X_AXIS, TURN / 4) }, ...rim];
}

const hand = (length: number, z: number) => part(box({ size: [0.1, length, 0.04] }), [0, 0.4 * length, z], COLORS.iron);

/** A body that turns about Z, on a pin. */
function addArbor(world: World, x: number, y: number, options: BodyOptions): Joint {
  const body = world.createBody({ position: [x, y, 0], mass: 4, ...options });
  return world.createJoint({ type: 'hinge', body, axis: Z_AXIS });
}

function mesh(joint: Joint, teeth: number, connectedJoint: Joint, connectedTeeth: number): void {
  joint.world.createJoint({ type: 'gear', joint, connectedJoint, ratio: -connectedTeeth / teeth });
}

/** A wheel with pins on its face, and the pinion that drives it. A pin starts just short of the anchor's left pallet. */
function addEscapeWheel(world: World, x: number, y: number): Joint {
  const rotation = turn(X_AXIS, TURN / 4);
  const disc = part(cylinder({ radius: PINS.circle + 0.04, height: 0.04 }), [0, 0, 0.18], COLORS.blue);
  const pins = Array.from({ length: PINS.count }, (_, i) => {
    const angle = TURN * (3 / 8 + (i + 0.25) / PINS.count);
    const position: Vector = [PINS.circle * cos(angle), PINS.circle * sin(angle), 0.28];
    return { ...part(PIN, position, COLORS.white), rotation, material: OILED };
  });
  return addArbor(world, x, y, { colliders: [...wheel(9, 0, COLORS.red), { ...disc, rotation }, ...pins] });
}

/**
 * A pendulum and its anchor, over the escape wheel at `x` and `y`. Only contact ties it to the wheel. Each pallet stops a pin
 * with its side, and as it swings out, the pin slides across its slanted tip and pushes it on its way.
 */
function addPendulum(world: World, x: number, y: number): Joint {
  const { circle } = PINS;
  const { width, lift } = PALLET;
  const outline = [
    [-width / 2, lift / 2],
    [width / 2, -lift / 2],
    [width / 2, 0.2],
    [-width / 2, 0.2],
  ];
  const pallet = convexHull({ points: outline.flatMap(([u, v]) => [0.27, 0.35].map((z): Vector => [u, v, z])) });
  const anchor = [-1, 1].flatMap((side) => {
    const rotation = turn(Z_AXIS, (-side * TURN) / 8);
    const at = (along: number, out: number, z: number): Vector => [
      side * (along + out) * Math.SQRT1_2,
      (out - along) * Math.SQRT1_2,
      z,
    ];
    return [
      { ...part(pallet, at(circle, 0, 0), COLORS.red), rotation, material: OILED },
      { ...part(box({ size: [circle + 0.23, 0.06, 0.08] }), at(circle / 2 - 0.085, 0.2, 0.31), COLORS.iron), rotation },
    ];
  });
  const rod = part(box({ size: [0.04, 2.3, 0.04] }), [0, -0.87, 0.4], COLORS.iron);
  const bob = {
    ...part(cylinder({ radius: 0.3, height: 0.1 }), [0, -2, 0.4], BRASS),
    rotation: turn(X_AXIS, TURN / 4),
  };
  const body = world.createBody({
    colliders: [...anchor, rod, bob],
    mass: 100,
    position: [x, y + circle * Math.SQRT2, 0],
    rotation: turn(Z_AXIS, 0.13),
    linearDamping: 0.1,
  });
  return world.createJoint({ type: 'hinge', body, axis: Z_AXIS, restRotation: UNTURNED });
}

/** A weight on a toothed bar, whose teeth pass `x` on its right. */
function addRack(world: World, x: number): Joint {
  const pitch = TURN * RADIUS_PER_TOOTH;
  const teeth = Array.from({ length: 20 }, (_, i) => part(TOOTH, [0.11, (i - 1.5) * pitch, 0], COLORS.slate));
  const bar = part(box({ size: [0.14, 3.4, 0.1] }), [0, 1.2, 0], COLORS.slate);
  const weight = part(cylinder({ radius: 0.28, height: 0.5 }), [0, -0.75, 0], COLORS.iron);
  // Its teeth are only for show, and must not catch the wheel's while their gear is disabled.
  const body = world.createBody({
    colliders: [bar, weight, ...teeth],
    mass: 5,
    position: [x - 0.12, DIAL.y, 0],
    excludeLayers: [0],
  });
  return world.createJoint({ type: 'slider', body, axis: Y_AXIS });
}

/** A cart on a rail that is a figure of eight, with a bridge over the crossing. */
function addRailway(world: World): { cart: Body; sleepers: Prop } {
  const points = Array.from({ length: 16 }, (_, i): Vector => {
    const angle = (TURN * i) / 16;
    return [3.4 * sin(angle), 0.45 + 0.3 * cos(angle), 2.8 + 1.1 * sin(2 * angle)];
  });
  const cart = addBlock(world, [0.55, 0.22, 0.3], [0, 0.89, 2.8], COLORS.red, { type: 'dynamic', mass: 2 });
  const motor = { speed: 2, maxForce: 20 };
  const path = world.createJoint({
    type: 'path',
    body: cart,
    anchor: [0, -0.14, 0],
    points,
    closed: true,
    align: true,
    axis: X_AXIS,
    motor,
  });
  const count = 160;
  const places = Array.from({ length: count }, (_, i) => ({ position: path.getPointAt((path.length * i) / count) }));
  return { cart, sleepers: { shape: sphere({ radius: 0.04 }), color: COLORS.iron, count, place: (i) => places[i] } };
}

export const clockwork: Scene = {
  name: 'clockwork',
  group: 'Joints',
  description: 'A weight on a rack drives a clock, and a pendulum lets it go tick by tick. In front, a cart on a path.',
  create({ kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    addBlock(world, [7, 5.4, 0.2], [0, 2.7, -0.5], COLORS.white);
    const { x, y } = DIAL;
    const apart = (teeth: number) => teeth * RADIUS_PER_TOOTH;

    // The great wheel turns the minute hand, and that turns the hour hand by 3 and then by 4 to 1.
    const greatX = x - apart(48 + 15);
    const great = addArbor(world, greatX, y, { colliders: wheel(48, 0, BRASS) });
    const minutes = addArbor(world, x, y, {
      colliders: [...wheel(15, 0, COLORS.red), hand(1.3, 0.42)],
      centerOfMass: [0, 0, 0],
    });
    const idler = addArbor(world, x + apart(60), y, {
      colliders: [...wheel(45, 0, COLORS.teal), ...wheel(12, 0.2, COLORS.red, TURN / 24)],
    });
    const hours = addArbor(world, x, y, {
      colliders: [...wheel(48, 0.2, COLORS.yellow), hand(0.85, 0.33)],
      centerOfMass: [0, 0, 0],
    });
    const escapeWheel = addEscapeWheel(world, x + apart(60), y - apart(45 + 9));
    const pendulum = addPendulum(world, x + apart(60), y - apart(45 + 9));
    mesh(minutes, 15, great, 48);
    mesh(idler, 45, minutes, 15);
    mesh(hours, 48, idler, 12);
    mesh(escapeWheel, 9, idler, 45);
    const rack = addRack(world, greatX - apart(48));
    const drive = world.createJoint({ type: 'gear', joint: rack, connectedJoint: great, ratio: -apart(48) });
    const { cart, sleepers } = addRailway(world);

    world.on('beforeStep', () => {
      if (rack.translation < -DROP) rack.motor = { speed: 1.5, maxForce: 2000 };
      else if (rack.translation > 0 && rack.motor) rack.motor = null;
      // As a ratchet would, the gear lets go while the weight is wound up.
      if (drive.enabled === !!rack.motor) drive.enabled = !rack.motor;
    });

    return {
      world,
      camera: { position: [1.5, 4.6, 11.5], target: [0, 1.7, 0] },
      props: [sleepers],
      settings: [optionSlider(rack.body, 'mass', 3, 12), optionSlider(pendulum.body, 'gravityScale', 0.5, 3)],
      sanity() {
        const slip = Math.abs(minutes.angle - 12 * hours.angle);
        const speed = Math.hypot(...cart.getLinearVelocity());
        const ticks = Math.round((-escapeWheel.angle / TURN) * 2 * PINS.count);
        return `${ticks} ticks, minute hand at ${(-minutes.angle / TURN).toFixed(2)} turns, hands ${slip.toFixed(3)} rad out of step, cart at ${speed.toFixed(1)} m/s`;
      },
    };
  },
};
