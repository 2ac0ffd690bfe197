/** crashcat, the pure JavaScript engine. Rays ask for no normal, and characters have no inner body. */

import * as crashcat from 'crashcat';
import {
  awakeBodies,
  type Blueprint,
  type BodyData,
  type CastData,
  type ColliderData,
  createReadings,
  DENSITY,
  gravityOf,
  type JointData,
  MATERIAL,
  maySleep,
  POSE_SIZE,
  type ShapeData,
  STEP,
  sharingShapes,
  WALKER,
  type WalkerData,
  walkVelocity,
} from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, UNTURNED, type Vector } from '../../examples/scenes/geometry';
import { createChurn, type Engine, perpendicular, type Simulation } from './engine';

const { DYNAMIC, KINEMATIC, STATIC } = crashcat.MotionType;
const MOTION_TYPES = { dynamic: DYNAMIC, kinematic: KINEMATIC, static: STATIC };

export async function load(): Promise<Engine> {
  crashcat.registerAll();
  return build;
}

function build(blueprint: Blueprint): Simulation {
  const settings = crashcat.createWorldSettings();
  const staticLayer = crashcat.addObjectLayer(settings, crashcat.addBroadphaseLayer(settings));
  const movingLayer = crashcat.addObjectLayer(settings, crashcat.addBroadphaseLayer(settings));
  crashcat.enableCollision(settings, movingLayer, staticLayer);
  crashcat.enableCollision(settings, movingLayer, movingLayer);
  settings.gravity = [...gravityOf(blueprint)];
  const world = crashcat.createWorld(settings);
  const shapeOf = sharingShapes(createShape);
  const compoundOf = sharingShapes((colliders: ColliderData[]) => createCompound(colliders, shapeOf));
  const create = (data: BodyData) => {
    const { colliders } = data;
    const shape = colliders.length > 1 ? compoundOf(colliders) : shapeOf(colliders[0].shape);
    return createBody(world, data, data.type === 'static' ? staticLayer : movingLayer, blueprint, shape);
  };
  const bodies = new Map(blueprint.bodies.map((data) => [data, create(data)]));
  const bodyOf = (data: BodyData) => bodies.get(data) as crashcat.RigidBody;
  for (const joint of blueprint.joints ?? [])
    createJoint(world, joint, bodyOf(joint.connectedBody), bodyOf(joint.body));

  const readings = createReadings(blueprint);
  const listener: crashcat.Listener = {};
  if (blueprint.joints) listener.onBodyPairValidate = (a, b) => !parentsOf(a).includes(b) && !parentsOf(b).includes(a);
  if (blueprint.listens) listener.onContactAdded = () => readings.collisions++;
  const { poses } = readings;
  const awake = awakeBodies(blueprint).map(bodyOf);
  const sleepers = blueprint.bodies.filter((data) => data.sleeps).map(bodyOf);
  const cast = blueprint.casts && createCaster(world, blueprint.casts, readings.rayDistances);
  const walk = createWalkers(world, blueprint.walkers ?? [], readings.feet);
  const churn = createChurn(blueprint, awake.length, (i, data) => {
    crashcat.rigidBody.remove(world, awake[i]);
    awake[i] = create(data);
  });
  return {
    readings,
    frame(seconds = STEP) {
      cast?.();
      walk();
      churn();
      crashcat.updateWorld(world, listener, seconds);
      for (let i = 0, at = 0; i < awake.length; i++, at += POSE_SIZE) {
        const { position, quaternion } = awake[i];
        for (let k = 0; k < 3; k++) poses[at + k] = position[k];
        for (let k = 0; k < 4; k++) poses[at + 3 + k] = quaternion[k];
      }
    },
    removeLast: () => crashcat.rigidBody.remove(world, awake.pop() as crashcat.RigidBody),
    massOf: (data) => 1 / bodyOf(data).motionProperties.invMass,
    velocitiesOf(data) {
      const { linearVelocity, angularVelocity } = bodyOf(data).motionProperties;
      return [[...linearVelocity], [...angularVelocity]];
    },
    countAsleep: () => [...awake, ...sleepers].filter((body) => body.motionType === DYNAMIC && body.sleeping).length,
    dispose() {},
  };
}

/** crashcat's default of 5 cm, or less where that would not fit in the shape. */
const fitConvexRadius = (...halfSizes: number[]) => Math.min(0.05, ...halfSizes);

function createShape(data: ShapeData): crashcat.Shape {
  const { density = DENSITY } = data;
  switch (data.type) {
    case 'box': {
      const halfExtents = data.size.map((side) => side / 2) as Vector;
      return crashcat.box.create({ halfExtents, convexRadius: fitConvexRadius(...halfExtents), density });
    }
    case 'sphere':
      return crashcat.sphere.create({ radius: data.radius, density });
    case 'capsule':
      return crashcat.capsule.create({
        halfHeightOfCylinder: data.height / 2 - data.radius,
        radius: data.radius,
        density,
      });
    case 'cylinder': {
      const [halfHeight, { radius }] = [data.height / 2, data];
      return crashcat.cylinder.create({
        halfHeight,
        radius,
        convexRadius: fitConvexRadius(halfHeight, radius),
        density,
      });
    }
    case 'convexHull':
      return crashcat.convexHull.create({ positions: Array.from(data.points), density });
    case 'triangleMesh':
      return crashcat.triangleMesh.create({ positions: Array.from(data.vertices), indices: Array.from(data.indices) });
  }
}

function createCompound(colliders: ColliderData[], shapeOf: (data: ShapeData) => crashcat.Shape): crashcat.Shape {
  const children = colliders.map(({ shape, position = ORIGIN, rotation = UNTURNED }) => ({
    shape: shapeOf(shape),
    position: [...position] as Vector,
    quaternion: rotation,
  }));
  return crashcat.staticCompound.create({ children });
}

/** The bodies that a body hangs from. */
const parentsOf = (body: crashcat.RigidBody) => body.userData as crashcat.RigidBody[];

function createBody(
  world: crashcat.World,
  data: BodyData,
  objectLayer: number,
  blueprint: Blueprint,
  shape: crashcat.Shape,
) {
  const { material = MATERIAL } = blueprint;
  const { centerOfMass: offset, lockPosition: locks } = data;
  const body = crashcat.rigidBody.create(world, {
    shape: offset ? crashcat.offsetCenterOfMass.create({ shape, offset }) : shape,
    userData: [],
    motionType: MOTION_TYPES[data.type],
    objectLayer,
    position: data.position,
    quaternion: data.rotation,
    friction: material.friction,
    restitution: data.colliders[0].shape.bounciness ?? material.bounciness,
    linearDamping: 0,
    angularDamping: 0,
    allowSleeping: maySleep(blueprint, data),
    maxAngularVelocity: blueprint.maxSpin,
    allowedDegreesOfFreedom: locks && crashcat.dof(!locks[0], !locks[1], !locks[2], true, true, true),
  });
  if (data.linearVelocity) crashcat.rigidBody.setLinearVelocity(world, body, data.linearVelocity);
  if (data.angularVelocity) crashcat.rigidBody.setAngularVelocity(world, body, data.angularVelocity);
  return body;
}

function createJoint(
  world: crashcat.World,
  data: JointData,
  parent: crashcat.RigidBody,
  child: crashcat.RigidBody,
): void {
  parentsOf(child).push(parent);
  const { type, anchor, connectedAnchor, axis, limits, swingLimit, motor, spring } = data;
  const pair = { bodyIdA: parent.id, bodyIdB: child.id, space: crashcat.ConstraintSpace.LOCAL };
  const pivot = { ...pair, pointA: connectedAnchor, pointB: anchor };
  const normal = perpendicular(axis);
  const normals = { normalAxisA: normal, normalAxisB: normal };
  if (type === 'fixed') {
    const axes = { axisX1: axis, axisX2: axis, axisY1: normal, axisY2: normal };
    crashcat.fixedConstraint.create(world, { ...pair, ...axes, point1: connectedAnchor, point2: anchor });
  } else if (type === 'hinge') {
    const range = { limitsMin: limits?.min, limitsMax: limits?.max };
    const hinge = crashcat.hingeConstraint.create(world, {
      ...pivot,
      ...normals,
      ...range,
      hingeAxisA: axis,
      hingeAxisB: axis,
    });
    if (spring) {
      const mode = crashcat.SpringMode.STIFFNESS_AND_DAMPING;
      Object.assign(hinge.motorSettings.springSettings, {
        mode,
        frequencyOrStiffness: spring.stiffness,
        damping: spring.damping,
      });
      crashcat.hingeConstraint.setMotorState(hinge, crashcat.MotorState.POSITION);
    }
    if (!motor) return;
    crashcat.motorSettings.setTorqueLimit(hinge.motorSettings, motor.maxForce);
    crashcat.hingeConstraint.setMotorState(hinge, crashcat.MotorState.VELOCITY);
    crashcat.hingeConstraint.setTargetAngularVelocity(hinge, motor.speed);
  } else if (type === 'slider') {
    const slider = crashcat.sliderConstraint.create(world, {
      ...pivot,
      ...normals,
      sliderAxisA: axis,
      sliderAxisB: axis,
    });
    if (!motor) return;
    crashcat.motorSettings.setForceLimit(slider.motorSettings, motor.maxForce);
    crashcat.sliderConstraint.setMotorState(slider, crashcat.MotorState.VELOCITY);
    crashcat.sliderConstraint.setTargetVelocity(slider, motor.speed);
  } else if (limits) {
    crashcat.swingTwistConstraint.create(world, {
      ...pair,
      position1: connectedAnchor,
      position2: anchor,
      twistAxis1: axis,
      twistAxis2: axis,
      planeAxis1: normal,
      planeAxis2: normal,
      normalHalfConeAngle: swingLimit,
      planeHalfConeAngle: swingLimit,
      twistMinAngle: limits.min,
      twistMaxAngle: limits.max,
    });
  } else crashcat.pointConstraint.create(world, pivot);
}

/** Returns the function that makes every cast. */
function createCaster(world: crashcat.World, { rays, length, radius }: CastData, distances: Float32Array): () => void {
  const filter = crashcat.filter.create(world.settings.layers);
  if (!radius) {
    const collector = crashcat.createClosestCastRayCollector();
    const settings = crashcat.createDefaultCastRaySettings();
    return () => {
      for (let i = 0; i < rays.length; i++) {
        collector.reset();
        crashcat.castRay(world, collector, settings, rays[i].origin, rays[i].direction, length, filter);
        const { status, fraction } = collector.hit;
        distances[i] = status === crashcat.CastRayStatus.COLLIDING ? fraction * length : -1;
      }
    };
  }
  const collector = crashcat.createClosestCastShapeCollector();
  const settings = crashcat.createDefaultCastShapeSettings();
  const ball = createShape({ type: 'sphere', radius });
  const scale: Vector = [1, 1, 1];
  const moves = rays.map(({ direction }) => direction.map((x) => x * length) as Vector);
  return () => {
    for (let i = 0; i < rays.length; i++) {
      collector.reset();
      crashcat.castShape(world, collector, settings, ball, rays[i].origin, UNTURNED, scale, moves[i], filter);
      const { status, fraction } = collector.hit;
      distances[i] = status === crashcat.CastShapeStatus.COLLIDING ? fraction * length : -1;
    }
  };
}

/** Returns the function that moves every character by one step. */
function createWalkers(world: crashcat.World, walkers: WalkerData[], feet: Float32Array): () => void {
  const settings: crashcat.KCCSettings = {
    shape: createShape({ type: 'capsule', radius: WALKER.radius, height: WALKER.height }),
    shapeOffset: [0, WALKER.height / 2, 0],
    characterPadding: WALKER.skin,
    maxSlopeAngle: WALKER.slopeLimit,
    supportingVolumePlane: [0, 1, 0, -WALKER.radius],
  };
  const characters = walkers.map(({ position }) => crashcat.kcc.create(settings, [...position], [...UNTURNED]));
  for (const character of characters) crashcat.kcc.add(world, character);
  const update = crashcat.kcc.createDefaultUpdateSettings();
  update.walkStairsStepUp = [0, WALKER.step, 0];
  update.stickToFloorStepDown = [0, -WALKER.snap, 0];
  const filter = crashcat.filter.create(world.settings.layers);
  const upwardSpeeds = new Float64Array(walkers.length);
  let step = 0;
  return () => {
    characters.forEach((character, i) => {
      const upwardSpeed = walkVelocity(walkers[i], step, upwardSpeeds[i], character.linearVelocity)[1];
      crashcat.kcc.update(world, character, STEP, world.settings.gravity, update, undefined, filter);
      upwardSpeeds[i] = crashcat.kcc.isSupported(character) ? 0 : upwardSpeed;
      for (let k = 0; k < 3; k++) feet[3 * i + k] = character.position[k];
    });
    step++;
  };
}
