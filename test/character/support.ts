import {
  type Body,
  type BodyOptions,
  box,
  CharacterController,
  type CharacterMover,
  FloatingCharacter,
  type MoverOptions,
  RigidbodyCharacter,
  triangleMesh,
  type Vector,
  World,
  type WorldOptions,
} from 'ballast-physics';

export type Make = (world: World, options?: MoverOptions) => CharacterMover;

export const CONTROLLERS: [name: string, make: Make][] = [
  ['sweep', (world, options) => new CharacterController(world, options)],
  ['depenetrate', (world, options) => new CharacterController(world, { ...options, strategy: 'depenetrate' })],
];

export const DYNAMIC_MOVERS: [name: string, make: Make][] = [
  ['rigidbody', (world, options) => new RigidbodyCharacter(world, options)],
  ['floating', (world, options) => new FloatingCharacter(world, options)],
];

export const MOVERS = [...CONTROLLERS, ...DYNAMIC_MOVERS];

export const DEGREE = Math.PI / 180;

/** Metres from a default character's axis to a wall that stops it. */
export const REACH = 0.32;

/** A box between two corners. */
export function block(world: World, low: Vector, high: Vector, options: BodyOptions = {}): Body {
  const size = high.map((value, axis) => value - low[axis]);
  const position = high.map((value, axis) => (value + low[axis]) / 2);
  return world.createBody({ type: 'static', shape: box({ size }), position, ...options });
}

/** A world whose floor is at y = 0. */
export function floorWorld(options?: WorldOptions): World {
  const world = new World(options);
  block(world, [-60, -1, -60], [60, 0, 60]);
  return world;
}

/** A static mesh of convex polygons, each counter-clockwise from its front. */
export function polygons(world: World, faces: Vector[][], doubleSided = false): Body {
  const vertices = faces.flatMap((face) => face.slice(2).flatMap((corner, i) => [face[0], face[i + 1], corner]));
  return world.createBody({ type: 'static', shape: triangleMesh({ vertices, doubleSided }) });
}

/** A mesh that follows a profile of [x, y] points, and is the same for all z within `halfWidth`. */
export function extrude(world: World, profile: number[][], halfWidth = 50): Body {
  const strip = ([x1, y1]: number[], i: number): Vector[] => {
    const [x0, y0] = profile[i];
    return [
      [x0, y0, -halfWidth],
      [x0, y0, halfWidth],
      [x1, y1, halfWidth],
      [x1, y1, -halfWidth],
    ];
  };
  return polygons(world, profile.slice(1).map(strip));
}

/** Ten stairs that rise along +X from x = 0, with a floor before them and a landing after. */
export function stairs(world: World, kind: 'boxes' | 'mesh', rise = 0.18, run = 0.28): void {
  const treads = Array.from({ length: 10 }, (_, i) => i);
  if (kind === 'mesh') {
    const corners = treads.flatMap((i) => [
      [i * run, i * rise],
      [i * run, (i + 1) * rise],
    ]);
    extrude(world, [[-20, 0], ...corners, [20, 10 * rise]]);
  } else {
    block(world, [-20, -1, -50], [20, 0, 50]);
    for (const i of treads) block(world, [i * run, 0, -50], [i < 9 ? (i + 1) * run : 20, (i + 1) * rise, 50]);
  }
}

export const heading = (degrees: number, speed: number): Vector => [
  speed * Math.cos(degrees * DEGREE),
  0,
  speed * Math.sin(degrees * DEGREE),
];

export const distance = (a: Vector, b: Vector) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export const levelDistance = (a: Vector, b: Vector) => Math.hypot(a[0] - b[0], a[2] - b[2]);

export const spread = (values: number[]) => Math.max(...values) - Math.min(...values);

export function run(world: World, seconds: number, afterStep?: (step: number) => void): void {
  for (let step = 0; step < Math.round(seconds / world.fixedStep); step++) {
    world.step();
    afterStep?.(step);
  }
}

/** The ordinary game loop: fall speed builds up in the air and resets on the ground, and a move uses its mean. */
export class Loop {
  upwardSpeed = 0;
  alwaysGrounded = true;
  /** The feet at the start, and after every step. */
  readonly path: Vector[];

  constructor(
    readonly mover: CharacterMover,
    readonly gravity = 9.81,
  ) {
    this.path = [mover.getPosition()];
  }

  get position(): Vector {
    return this.mover.getPosition();
  }

  /** The level length of every step so far. */
  get strides(): number[] {
    return this.path.slice(1).map((point, i) => levelDistance(point, this.path[i]));
  }

  get heights(): number[] {
    return this.path.map((point) => point[1]);
  }

  step([x, , z]: Vector = [0, 0, 0]): void {
    const { mover } = this;
    const dt = mover.world.fixedStep;
    if (mover.isGrounded && this.upwardSpeed < 0) this.upwardSpeed = 0;
    const before = this.upwardSpeed;
    this.upwardSpeed -= this.gravity * dt;
    mover.move([x * dt, ((before + this.upwardSpeed) / 2) * dt, z * dt]);
    mover.world.step();
    this.alwaysGrounded &&= mover.isGrounded;
    this.path.push(mover.getPosition());
  }

  walk(velocity: Vector, seconds: number): this {
    for (let i = Math.round(seconds / this.mover.world.fixedStep); i > 0; i--) this.step(velocity);
    return this;
  }

  wait(seconds: number): this {
    return this.walk([0, 0, 0], seconds);
  }

  /** Forgets the path so far. */
  restart(): this {
    this.path.splice(0, this.path.length - 1);
    this.alwaysGrounded = true;
    return this;
  }
}

/** How often `work` calls a method. Unlike a spy, it keeps no record of the calls. */
export function countCalls<Name extends string>(
  owner: Record<Name, (...values: never[]) => unknown>,
  name: Name,
  work: () => void,
): number {
  const method = owner[name];
  let count = 0;
  owner[name] = function (this: unknown, ...values) {
    count++;
    return method.apply(this, values);
  };
  work();
  owner[name] = method;
  return count;
}
