/** Builds a blueprint in Ballast. The package is an argument, so that the benchmark can pass any build of it. */

import type * as Ballast from 'ballast-physics';
import type { Vector } from '../geometry';
import type { SceneOptions } from '../scene';
import {
  awakeBodies,
  type Blueprint,
  type BodyData,
  type CastData,
  type ChurnData,
  createReadings,
  DENSITY,
  gravityOf,
  type JointData,
  MATERIAL,
  maySleep,
  type Readings,
  type ShapeData,
  STEP,
  sharingShapes,
  WALKER,
  type WalkerData,
  walkVelocity,
} from './blueprint';

export type BallastPackage = typeof Ballast;

export interface BuiltBlueprint {
  world: Ballast.World;
  /** Rays and characters are recorded by every step, and poses by `readPoses`. */
  readings: Readings;
  bodyOf(data: BodyData): Ballast.Body;
  readPoses(): void;
  /** Removes the last of the bodies whose poses are read. */
  removeLast(): void;
  countAsleep(): number;
}

export function buildBlueprint(
  ballast: BallastPackage,
  blueprint: Blueprint,
  kernels?: SceneOptions['kernels'],
): BuiltBlueprint {
  const canSleep = blueprint.bodies.some((body) => maySleep(blueprint, body));
  const world = new ballast.World({ gravity: gravityOf(blueprint), fixedStep: STEP, canSleep, kernels });
  const shapeOf = sharingShapes((data: ShapeData) => createShape(ballast, data));
  const create = (data: BodyData) => createBody(world, data, blueprint, shapeOf);
  const bodies = new Map(blueprint.bodies.map((data) => [data, create(data)]));
  const bodyOf = (data: BodyData) => bodies.get(data) as Ballast.Body;
  for (const joint of blueprint.joints ?? []) world.createJoint(describeJoint(joint, bodyOf));

  const readings = createReadings(blueprint);
  const { casts, walkers, churn } = blueprint;
  if (casts) world.on('beforeStep', createCaster(ballast, world, casts, readings.rayDistances));
  if (walkers) walk(ballast, world, walkers, readings.feet);
  if (blueprint.listens) world.on('collisionEnter', () => readings.collisions++);

  const awake = awakeBodies(blueprint).map(bodyOf);
  // Bodies that come and go are asked of the world, which may have been rolled back. The scenery is older than they are.
  const moving = churn ? () => world.bodies.slice(-awake.length) : () => awake;
  if (churn) world.on('beforeStep', () => replaceOldest(moving(), churn, world.stepCount, create));
  return {
    world,
    readings,
    bodyOf,
    readPoses: () => world.readPoses(moving(), readings.poses),
    removeLast: () => awake.pop()?.remove(),
    countAsleep: () => world.bodies.filter((body) => body.type === 'dynamic' && body.isSleeping).length,
  };
}

function createShape(ballast: BallastPackage, data: ShapeData): Ballast.Shape {
  switch (data.type) {
    case 'box':
      return ballast.box({ size: data.size });
    case 'sphere':
      return ballast.sphere({ radius: data.radius });
    case 'capsule':
      return ballast.capsule({ radius: data.radius, height: data.height });
    case 'cylinder':
      return ballast.cylinder({ radius: data.radius, height: data.height });
    case 'convexHull':
      return ballast.convexHull({ points: data.points });
    case 'triangleMesh':
      return ballast.triangleMesh({ vertices: data.vertices, indices: data.indices });
  }
}

function createBody(
  world: Ballast.World,
  data: BodyData,
  blueprint: Blueprint,
  shapeOf: (data: ShapeData) => Ballast.Shape,
): Ballast.Body {
  const { type, position, rotation, linearVelocity, angularVelocity, centerOfMass, lockPosition } = data;
  const { material = MATERIAL } = blueprint;
  return world.createBody({
    type,
    position,
    rotation,
    linearVelocity,
    angularVelocity,
    centerOfMass,
    lockPosition,
    angularDamping: 0,
    ...(type === 'dynamic' && {
      density: data.colliders[0].shape.density ?? DENSITY,
      canSleep: maySleep(blueprint, data),
    }),
    colliders: data.colliders.map(({ shape, position, rotation, appearance }) => ({
      shape: shapeOf(shape),
      position,
      rotation,
      material: shape.bounciness ? { ...material, bounciness: shape.bounciness, bounceCombine: 'maximum' } : material,
      userData: appearance,
    })),
  });
}

export function describeJoint(data: JointData, bodyOf: (data: BodyData) => Ballast.Body): Ballast.JointOptions {
  const { type, anchor, connectedAnchor, axis, limits, swingLimit, motor, spring } = data;
  const common = { body: bodyOf(data.body), connectedBody: bodyOf(data.connectedBody), anchor, connectedAnchor, axis };
  switch (type) {
    case 'ball':
      return { type, ...common, swingLimit, twistLimits: limits };
    case 'hinge':
      return { type, ...common, limits, spring, motor: motor && { speed: motor.speed, maxTorque: motor.maxForce } };
    case 'slider':
      return { type, ...common, motor };
    case 'fixed':
      return { type, ...common };
  }
}

function replaceOldest(bodies: Ballast.Body[], churn: ChurnData, step: number, create: (data: BodyData) => void): void {
  for (let i = 0; i < churn.count; i++) {
    bodies[i].remove();
    create(churn.spares[(step * churn.count + i) % churn.spares.length]);
  }
}

/** Returns the function that makes every cast. */
function createCaster(
  ballast: BallastPackage,
  world: Ballast.World,
  casts: CastData,
  distances: Float32Array,
): () => void {
  const { rays, radius } = casts;
  const options = { maxDistance: casts.length };
  const hit = ballast.createHit();
  if (radius) {
    const ball = ballast.sphere({ radius });
    return () => {
      for (let i = 0; i < rays.length; i++) {
        distances[i] = world.shapeCast(ball, rays[i].origin, rays[i].direction, options, hit) ? hit.distance : -1;
      }
    };
  }
  if (casts.isBatch) {
    const packed = Float64Array.from(rays.flatMap(({ origin, direction }) => [...origin, ...direction]));
    const results = { distances };
    return () => world.raycastBatch(packed, results, options);
  }
  return () => {
    for (let i = 0; i < rays.length; i++) {
      distances[i] = world.raycast(rays[i].origin, rays[i].direction, options, hit) ? hit.distance : -1;
    }
  };
}

function walk(ballast: BallastPackage, world: Ballast.World, walkers: WalkerData[], feet: Float32Array): void {
  const { radius, height, skin: skinWidth, step: stepOffset, snap: snapDistance, slopeLimit } = WALKER;
  const settings = { radius, height, skinWidth, stepOffset, snapDistance, slopeLimit };
  const characters = walkers.map(({ position }) => new ballast.CharacterController(world, { ...settings, position }));
  const vector: Vector = [0, 0, 0];
  world.on('beforeStep', () => {
    for (let i = 0; i < characters.length; i++) {
      const character = characters[i];
      const upwardSpeed = character.isGrounded ? 0 : character.getVelocity(vector)[1];
      walkVelocity(walkers[i], world.stepCount, upwardSpeed, vector);
      for (let axis = 0; axis < 3; axis++) vector[axis] *= STEP;
      character.move(vector);
      character.getPosition(vector);
      for (let axis = 0; axis < 3; axis++) feet[3 * i + axis] = vector[axis];
    }
  });
}
