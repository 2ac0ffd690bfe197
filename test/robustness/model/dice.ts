/** Random options for every kind of object. With a share of `wildness`, a number is legal but absurd. */

import {
  box,
  capsule,
  cone,
  convexHull,
  cylinder,
  heightfield,
  plane,
  scaled,
  sphere,
  triangleMesh,
} from 'ballast-physics';
import { Random } from '../../../examples/scenes/random';
import { KINDS } from '../../../src/world/joints/kinds';

const ABSURD = [0, 1e-30, 1e-9, 1e-6, 1e-3, 1e3, 1e6, 1e9, 1e12, 1e18];
const RUBBISH = [Number.NaN, Infinity, -Infinity, -1, 1e40, 'text', null, {}, [], [Number.NaN, 0, 0], [1, 2], true];
const COMBINES = ['average', 'minimum', 'multiply', 'maximum'];
const MOTIONS = ['linearX', 'linearY', 'linearZ', 'angularX', 'angularY', 'angularZ'];

export const JOINT_TYPES = [
  'hinge',
  'fixed',
  'ball',
  'slider',
  'distance',
  'spring',
  'configurable',
  'gear',
  'pulley',
  'path',
];
const FORCE_MODES = ['force', 'acceleration', 'impulse', 'velocityChange'];

/** The functions that a save cannot hold. */
export const waves = (x, _z, time) => 0.2 * Math.abs(((x + time) % 2) - 1);
export const skipsEverySeventh = (collider) => collider.id % 7 !== 0;

export class Dice extends Random {
  constructor(
    seed,
    private readonly wildness,
    /** Whether to leave out kinematic bodies and characters, which can squeeze a body out at any speed. */
    readonly isCalm = false,
  ) {
    super(seed);
  }

  chance = (share = 0.5) => this.next() < share;
  below = (count) => Math.floor(this.next() * count);
  amount = (low, high) => (this.chance(this.wildness) ? this.pick(ABSURD) : this.between(low, high));
  signed = (reach) => this.amount(0, reach) * (this.chance() ? 1 : -1);
  arrow = (reach) => this.spoil([this.signed(reach), this.signed(reach), this.signed(reach)]);
  place = () => this.spoil([this.signed(3), this.amount(0, 3), this.signed(3)]);
  turn = () => this.spoil(this.chance() ? this.rotation() : [0, 0, 0, 1]);
  mostly = () => this.chance(0.8);
  kinematic = () => (this.isCalm ? 'dynamic' : 'kinematic');
  /** An impulse spins a small body at thousands of radians a second. */
  forceMode = () => this.pick(FORCE_MODES.slice(0, this.isCalm ? 2 : 4));
  /** `moveRotation` drives a locked body as relentlessly as a kinematic one. */
  turning = () => this.pick(['setRotation', this.isCalm ? 'setRotation' : 'moveRotation']);
  layers = () => (this.chance() ? [this.below(3)] : this.below(8));
  orNull = (make) => () => (this.chance(0.3) ? null : make());
  upTo = (most) => () => this.amount(0, most);
  cap = (most) => () => (this.chance(0.3) ? Infinity : this.amount(0, most));

  /** Now and then, rubbish in place of the value. */
  spoil(value) {
    return this.chance(0.01) ? this.pick(RUBBISH) : value;
  }

  /** About `count` of the options, each from its maker. */
  some(makers, count = 2) {
    const entries = Object.entries(makers);
    const chosen = entries.filter(() => this.chance(count / entries.length));
    if (this.chance(0.005)) chosen.push(['misspelt', () => 1]);
    return Object.fromEntries(chosen.map(([key, make]) => [key, this.spoil(make())]));
  }

  solid() {
    const size = () => this.amount(0.1, 0.8);
    return this.pick([
      () => sphere({ radius: size() }),
      () => box({ halfExtents: [size(), size(), size()] }),
      () => box({ size: [1, 1, 1] }),
      () => capsule({ radius: this.between(0.1, 0.3), height: 0.6 + size() }),
      () => cylinder({ radius: size(), height: size() }),
      () => cone({ radius: size(), height: size() }),
      () => capsule({ radius: this.between(0.1, 0.3), topRadius: this.between(0.1, 0.3), height: 0.6 + size() }),
      () => cylinder({ radius: size(), topRadius: size(), height: size() }),
      () => box({ size: [size(), 0, size()] }),
      () => convexHull({ points: Array.from({ length: 4 + this.below(12) }, () => this.vector(0.6)) }),
      () => scaled(cone({ radius: 0.5, height: 1 }), [size(), -size(), 1]),
    ])();
  }

  surface() {
    const heights = Array.from({ length: 16 }, () => (this.chance(0.05) ? Number.NaN : this.between(0, 0.5)));
    const vertices = Array.from({ length: 12 }, () => this.vector(3));
    const shape = this.pick([
      () => heightfield({ heights, columns: 4, rows: 4, cellSize: this.amount(1, 2) }),
      () => triangleMesh({ vertices, doubleSided: this.chance() }),
      plane,
    ])();
    return this.chance(0.3) ? scaled(shape, [-1, 1, 1.5]) : shape;
  }

  shape = () => (this.chance(0.1) ? this.surface() : this.solid());

  private surfaceMakers = {
    material: this.orNull(() =>
      this.some({
        friction: this.upTo(1),
        staticFriction: this.upTo(1),
        bounciness: () => this.next(),
        rollingResistance: this.upTo(0.1),
        frictionCombine: () => this.pick(COMBINES),
        bounceCombine: () => this.pick(COMBINES),
        surfaceVelocity: this.orNull(() => this.arrow(2)),
      }),
    ),
    layer: () => this.below(3),
    isTrigger: () => this.chance(),
    isSolid: this.mostly,
    isQueryable: this.mostly,
    modifiableContacts: () => this.chance(),
    includeLayers: this.layers,
    excludeLayers: this.layers,
    layerPriority: () => this.below(3),
  };

  private common = { enabled: this.mostly, userData: () => ({ tag: this.below(100) }) };

  collider = () =>
    this.some({
      ...this.surfaceMakers,
      ...this.common,
      shape: this.shape,
      position: () => this.arrow(1),
      rotation: this.turn,
    });

  body = () =>
    this.some(
      {
        ...this.surfaceMakers,
        ...this.common,
        type: () => this.pick(['dynamic', 'dynamic', this.kinematic(), 'static']),
        position: this.place,
        rotation: this.turn,
        linearVelocity: () => this.arrow(this.chance(0.2) ? 100 : 3),
        angularVelocity: () => this.arrow(10),
        shape: this.shape,
        colliders: () => Array.from({ length: this.below(3) }, () => ({ shape: this.solid(), ...this.collider() })),
        mass: () => this.amount(0.1, 200),
        density: this.orNull(() => this.amount(100, 2000)),
        centerOfMass: this.orNull(() => this.arrow(0.3)),
        inertia: this.orNull(() => [this.amount(0.5, 2), this.amount(0.5, 2), this.amount(0.5, 2)]),
        linearDamping: this.upTo(1),
        angularDamping: this.upTo(1),
        gravityScale: () => this.signed(2),
        lockPosition: () => [this.chance(), this.chance(), this.chance()],
        lockRotation: () => [this.chance(), this.chance(), this.chance()],
        collisionDetection: () => this.pick(['discrete', 'continuous', 'continuousDynamic', 'speculative']),
        interpolation: () => this.pick(['none', 'interpolate', 'extrapolate']),
        maxDepenetrationVelocity: this.cap(5),
        maxLinearVelocity: this.cap(50),
        maxAngularVelocity: this.cap(50),
        minSubsteps: () => this.below(12),
        canSleep: this.mostly,
        reportKinematicContacts: () => this.chance(),
        buoyancy: this.orNull(this.upTo(2)),
      },
      3,
    );

  private firmness = () =>
    this.mostly()
      ? { stiffness: this.upTo(500), damping: this.upTo(20) }
      : { frequency: this.upTo(10), dampingRatio: this.upTo(2) };
  private limits = this.orNull(() =>
    this.some({
      min: () => -this.amount(0, 2),
      max: this.upTo(2),
      spring: this.orNull(() => this.some(this.firmness())),
      bounciness: this.upTo(1),
    }),
  );
  private spring = (cap, target, targetSpeed) =>
    this.orNull(() => this.some({ ...this.firmness(), target, targetSpeed, [cap]: this.cap(100) }));
  private jointMotor = (cap) => this.orNull(() => this.some({ speed: () => this.signed(3), [cap]: this.cap(100) }));
  private parts = (cap) => ({
    limits: this.limits,
    spring: this.spring(
      cap,
      () => this.signed(1),
      () => this.signed(3),
    ),
    motor: this.jointMotor(cap),
    friction: this.upTo(2),
  });
  private cone = () => ({
    secondaryAxis: () => this.arrow(1),
    swingLimit: this.orNull(() => (this.chance() ? this.amount(0, 3) : [this.amount(0, 3), this.amount(0, 3)])),
  });

  points = () => Array.from({ length: this.pick([2, 3, 4, 6]) }, () => this.arrow(4));

  joint(type) {
    const motion = (cap) => () => (this.chance() ? this.pick(['free', 'locked']) : this.some(this.parts(cap)));
    const own = {
      hinge: this.parts('maxTorque'),
      slider: this.parts('maxForce'),
      ball: {
        ...this.cone(),
        twistLimits: this.limits,
        friction: this.upTo(2),
        spring: this.spring('maxTorque', this.turn, () => this.arrow(3)),
      },
      distance: { minDistance: this.upTo(1), maxDistance: this.cap(4), motor: this.jointMotor('maxForce') },
      spring: { ...this.firmness(), restLength: this.upTo(2) },
      configurable: {
        ...this.cone(),
        ...Object.fromEntries(MOTIONS.map((key, i) => [key, motion(i < 3 ? 'maxForce' : 'maxTorque')])),
      },
      gear: { ratio: () => this.signed(4) },
      pulley: {
        pivot: () => this.arrow(4),
        connectedPivot: () => this.arrow(4),
        ratio: () => this.amount(0.2, 4),
        length: this.orNull(this.upTo(20)),
      },
      path: {
        points: this.points,
        closed: () => this.chance(),
        align: () => this.chance(),
        up: () => this.arrow(1),
        limits: this.limits,
        motor: this.jointMotor('maxForce'),
        friction: this.upTo(2),
      },
    }[type];
    const shared = {
      ...this.common,
      anchor: () => this.arrow(1),
      connectedAnchor: this.orNull(() => this.arrow(1)),
      axis: () => this.arrow(1),
      restRotation: this.orNull(this.turn),
      breakForce: this.cap(500),
      breakTorque: this.cap(500),
      enableCollision: () => this.chance(),
    };
    for (const key of KINDS[type].lacks ?? []) delete shared[key];
    return this.some({ ...shared, ...own }, 3);
  }

  mover = (kind) =>
    this.some({
      ...this.common,
      position: this.place,
      yaw: () => this.signed(4),
      radius: () => this.amount(0.2, 0.4),
      height: () => this.amount(0.8, 2),
      up: () => [this.signed(0.3), 1, 0],
      skinWidth: this.upTo(0.05),
      stepOffset: this.upTo(0.5),
      snapDistance: this.upTo(0.5),
      slopeLimit: this.upTo(1.5),
      maxSlideIterations: () => 1 + this.below(8),
      mass: () => this.amount(20, 100),
      pushForce: this.upTo(1000),
      maxPushSpeed: this.cap(5),
      layer: () => this.below(3),
      layerMask: this.layers,
      filter: this.orNull(() => skipsEverySeventh),
      ...{
        CharacterController: { strategy: () => this.pick(['sweep', 'depenetrate']) },
        RigidbodyCharacter: { maxAcceleration: this.cap(200) },
        FloatingCharacter: { maxAcceleration: this.cap(200), floatHeight: this.upTo(0.5) },
      }[kind],
    });

  motor = () =>
    this.some({
      ...this.common,
      ...this.each(
        ['walkSpeed', 'runSpeed', 'sprintSpeed', 'crouchSpeed', 'slideSpeed', 'turnSpeed', 'terminalSpeed'],
        10,
      ),
      ...this.each(['accelerationTime', 'decelerationTime', 'airControl', 'coyoteTime', 'jumpBufferTime'], 0.5),
      ...this.each(['speedMultiplier', 'crouchHeight', 'jumpHeight', 'gravityScale', 'groundDrag', 'airDrag'], 2),
      ...this.each(['fallGravityMultiplier', 'jumpCutGravityMultiplier'], 3),
      airJumps: () => this.below(3),
      gravityStrength: this.orNull(this.upTo(20)),
      strideLength: () => ({ min: this.amount(0.3, 1) }),
    });

  private field = { ...this.common, layerMask: this.layers, affectsCharacters: () => this.chance() };

  water = () =>
    this.some({
      ...this.field,
      ...this.each(['level', 'linearDrag', 'angularDrag'], 2),
      density: () => this.amount(1, 1500),
      flow: () => this.arrow(2),
      surface: this.orNull(() => waves),
    });

  wind = () =>
    this.some({
      ...this.field,
      velocity: () => this.arrow(10),
      acceleration: () => this.arrow(3),
      gust: this.orNull(() => this.some(this.each(['strength', 'frequency'], 1))),
      seed: () => this.below(0xffffffff),
    });

  grab = () =>
    this.some({
      ...this.common,
      offset: () => this.arrow(1),
      anchor: this.orNull(() => this.arrow(0.5)),
      maxSpeed: this.cap(10),
      maxForce: this.orNull(this.cap(1000)),
      breakDistance: this.cap(5),
    });

  wheel = () =>
    this.some({
      ...this.each(['radius', 'suspensionLength', 'grip'], 1),
      stiffness: this.orNull(this.upTo(5000)),
      damping: this.orNull(this.upTo(500)),
      steers: this.orNull(this.mostly),
      drives: this.mostly,
      hasHandbrake: this.orNull(this.mostly),
    });

  vehicle = () =>
    this.some({
      ...this.common,
      ...this.each(['maxSteerAngle', 'rollingResistance', 'rollInfluence'], 1),
      driveForce: this.orNull(this.upTo(100)),
      brakeForce: this.orNull(this.upTo(100)),
      maxSpeed: this.cap(30),
      layerMask: this.layers,
    });

  world = () =>
    this.some({
      gravity: () => [this.signed(1), -this.amount(5, 15), 0],
      fixedStep: () => this.amount(0.005, 0.03),
      maxFrameTime: () => this.between(0.02, 0.1),
      substeps: () => 1 + this.below(6),
      canSleep: this.mostly,
      sleepThreshold: this.upTo(0.5),
      bounceThreshold: this.cap(3),
      contactOffset: () => this.amount(0.005, 0.1),
    });

  private each(keys, most) {
    return Object.fromEntries(keys.map((key) => [key, this.upTo(most)]));
  }
}
