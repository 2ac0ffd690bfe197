/**
 * Rapier's SIMD build. Poses are read into reused objects, and rays ask for no normal.
 * Rapier has no cone for a ball joint, so each of the two axes of swing is limited, through its raw bindings.
 * Its bindings have no setting for the cap on spin.
 */

import RAPIER from '@dimforge/rapier3d-simd-compat';
import { quat } from 'gl-matrix';
import {
  awakeBodies,
  type Blueprint,
  type BodyData,
  type CastData,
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
import { ORIGIN, type Rotation, UNTURNED, type Vector, X_AXIS } from '../../examples/scenes/geometry';
import { createChurn, type Engine, type Simulation } from './engine';

const vector = ([x, y, z]: Vector = ORIGIN) => ({ x, y, z });
const fromVector = ({ x, y, z }: RAPIER.Vector): Vector => [x, y, z];
const quaternion = ([x, y, z, w]: Rotation = UNTURNED) => ({ x, y, z, w });

/** Per second. Rapier's motors are dampers: one this strong always pushes with its greatest force, as the others' do. */
const MOTOR_GAIN = 1e6;

const BODY_TYPES = {
  dynamic: RAPIER.RigidBodyType.Dynamic,
  kinematic: RAPIER.RigidBodyType.KinematicVelocityBased,
  static: RAPIER.RigidBodyType.Fixed,
};

export async function load(hasMultibodies = false): Promise<Engine> {
  await RAPIER.init();
  return (blueprint) => build(blueprint, hasMultibodies);
}

function build(blueprint: Blueprint, hasMultibodies: boolean): Simulation {
  const world = new RAPIER.World(vector(gravityOf(blueprint)));
  const shapeOf = sharingShapes(createShape);
  const create = (data: BodyData) => createBody(world, data, blueprint, shapeOf);
  const bodies = new Map(blueprint.bodies.map((data) => [data, create(data)]));
  const bodyOf = (data: BodyData) => bodies.get(data) as RAPIER.RigidBody;
  // A link of a multibody has one parent, so a body's second joint closes a loop.
  const links = new Set<BodyData>();
  for (const joint of blueprint.joints ?? []) {
    const [parent, child] = [bodyOf(joint.connectedBody), bodyOf(joint.body)];
    if (!hasMultibodies || links.has(joint.body)) createJoint(world, joint, parent, child);
    else world.createMultibodyJoint(describeJoint(joint), parent, child, true).setContactsEnabled(false);
    links.add(joint.body);
  }

  const readings = createReadings(blueprint);
  const { poses } = readings;
  const awake = awakeBodies(blueprint).map(bodyOf);
  const cast = blueprint.casts && createCaster(world, blueprint.casts, readings.rayDistances);
  const walk = createWalkers(world, blueprint.walkers ?? [], readings.feet);
  const churn = createChurn(blueprint, awake.length, (i, data) => {
    world.removeRigidBody(awake[i]);
    awake[i] = create(data);
  });
  const events = blueprint.listens ? new RAPIER.EventQueue(true) : undefined;
  const hear = (_first: number, _second: number, hasStarted: boolean) => {
    if (hasStarted) readings.collisions++;
  };
  const position = vector();
  const rotation = quaternion();
  return {
    readings,
    frame(seconds = STEP) {
      cast?.();
      walk();
      churn();
      world.timestep = seconds;
      world.step(events);
      events?.drainCollisionEvents(hear);
      for (let i = 0, at = 0; i < awake.length; i++, at += POSE_SIZE) {
        awake[i].translation(position);
        awake[i].rotation(rotation);
        poses[at] = position.x;
        poses[at + 1] = position.y;
        poses[at + 2] = position.z;
        poses[at + 3] = rotation.x;
        poses[at + 4] = rotation.y;
        poses[at + 5] = rotation.z;
        poses[at + 6] = rotation.w;
      }
    },
    removeLast: () => world.removeRigidBody(awake.pop() as RAPIER.RigidBody),
    massOf: (data) => bodyOf(data).mass(),
    velocitiesOf: (data) => [fromVector(bodyOf(data).linvel()), fromVector(bodyOf(data).angvel())],
    countAsleep: () => world.bodies.getAll().filter((body) => body.isDynamic() && body.isSleeping()).length,
    dispose() {
      events?.free();
      world.free();
    },
  };
}

function createShape(data: ShapeData): RAPIER.Shape {
  switch (data.type) {
    case 'box':
      return new RAPIER.Cuboid(data.size[0] / 2, data.size[1] / 2, data.size[2] / 2);
    case 'sphere':
      return new RAPIER.Ball(data.radius);
    case 'capsule':
      return new RAPIER.Capsule(data.height / 2 - data.radius, data.radius);
    case 'cylinder':
      return new RAPIER.Cylinder(data.height / 2, data.radius);
    case 'convexHull':
      return new RAPIER.ConvexPolyhedron(data.points, null);
    case 'triangleMesh':
      return new RAPIER.TriMesh(data.vertices, data.indices);
  }
}

function createBody(
  world: RAPIER.World,
  data: BodyData,
  blueprint: Blueprint,
  shapeOf: (data: ShapeData) => RAPIER.Shape,
) {
  const { material = MATERIAL } = blueprint;
  const body = world.createRigidBody(
    new RAPIER.RigidBodyDesc(BODY_TYPES[data.type])
      .setTranslation(...data.position)
      .setRotation(quaternion(data.rotation))
      .setLinvel(...(data.linearVelocity ?? ORIGIN))
      .setAngvel(vector(data.angularVelocity))
      .setCanSleep(maySleep(blueprint, data)),
  );
  const { lockPosition: locks, centerOfMass } = data;
  if (locks) body.setEnabledTranslations(!locks[0], !locks[1], !locks[2], true);
  for (const { shape, position = ORIGIN, rotation } of data.colliders) {
    const collider = new RAPIER.ColliderDesc(shapeOf(shape))
      .setTranslation(...position)
      .setRotation(quaternion(rotation))
      .setFriction(material.friction)
      .setRestitution(shape.bounciness ?? material.bounciness)
      .setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max)
      .setDensity(shape.density ?? DENSITY);
    if (blueprint.listens) collider.setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
    world.createCollider(collider, body);
  }
  if (centerOfMass) {
    const inertia = [body.principalInertia(), body.principalInertiaLocalFrame()] as const;
    body.collider(0).setMassProperties(body.mass(), vector(centerOfMass), ...inertia);
    body.recomputeMassPropertiesFromColliders();
  }
  return body;
}

function describeJoint({ type, anchor, connectedAnchor, axis }: JointData): RAPIER.JointData {
  const anchors = [vector(connectedAnchor), vector(anchor)] as const;
  switch (type) {
    case 'ball':
      return RAPIER.JointData.spherical(...anchors);
    case 'hinge':
      return RAPIER.JointData.revolute(...anchors, vector(axis));
    case 'slider':
      return RAPIER.JointData.prismatic(...anchors, vector(axis));
    case 'fixed':
      return RAPIER.JointData.fixed(anchors[0], quaternion(), anchors[1], quaternion());
  }
}

function createJoint(world: RAPIER.World, data: JointData, parent: RAPIER.RigidBody, child: RAPIER.RigidBody): void {
  const joint = world.createImpulseJoint(describeJoint(data), parent, child, true);
  joint.setContactsEnabled(false);
  const { limits, swingLimit, motor, spring } = data;
  const limit = (axis: number, min: number, max: number) =>
    world.impulseJoints.raw.jointSetLimits(joint.handle, axis, min, max);
  if (limits) limit(RAPIER.JointAxis.AngX, limits.min, limits.max);
  if (swingLimit) {
    const frame = quaternion(quat.rotationTo([...UNTURNED], X_AXIS, data.axis) as Rotation);
    joint.setFrameX1(frame);
    joint.setFrameX2(frame);
    for (const axis of [RAPIER.JointAxis.AngY, RAPIER.JointAxis.AngZ]) limit(axis, -swingLimit, swingLimit);
  }
  if (!(joint instanceof RAPIER.UnitImpulseJoint)) return;
  if (spring) {
    joint.configureMotorModel(RAPIER.MotorModel.ForceBased);
    joint.configureMotorPosition(0, spring.stiffness, spring.damping);
  }
  if (motor) {
    joint.configureMotorVelocity(motor.speed, MOTOR_GAIN);
    joint.setMotorMaxForce(motor.maxForce);
  }
}

/** Returns the function that makes every cast. */
function createCaster(world: RAPIER.World, { rays, length, radius }: CastData, distances: Float32Array): () => void {
  const casts = rays.map((ray) => new RAPIER.Ray(vector(ray.origin), vector(ray.direction)));
  if (!radius) {
    return () => {
      for (let i = 0; i < casts.length; i++) distances[i] = world.castRay(casts[i], length, true)?.timeOfImpact ?? -1;
    };
  }
  const [ball, unturned] = [new RAPIER.Ball(radius), quaternion()];
  return () => {
    for (let i = 0; i < casts.length; i++) {
      distances[i] =
        world.castShape(casts[i].origin, unturned, casts[i].dir, ball, 0, length, true)?.time_of_impact ?? -1;
    }
  };
}

/** Returns the function that moves every character by one step. */
function createWalkers(world: RAPIER.World, walkers: WalkerData[], feet: Float32Array): () => void {
  const controller = world.createCharacterController(WALKER.skin);
  controller.setMaxSlopeClimbAngle(WALKER.slopeLimit);
  controller.enableAutostep(WALKER.step, WALKER.radius, false);
  controller.enableSnapToGround(WALKER.snap);
  const centreHeight = WALKER.height / 2 + WALKER.skin;
  const characters = walkers.map(({ position: [x, y, z] }) => {
    const centre = vector([x, y + centreHeight, z]);
    const capsule = RAPIER.ColliderDesc.capsule(WALKER.height / 2 - WALKER.radius, WALKER.radius);
    return {
      collider: world.createCollider(capsule.setTranslation(centre.x, centre.y, centre.z)),
      centre,
      upwardSpeed: 0,
    };
  });
  const velocity: Vector = [0, 0, 0];
  const movement = vector();
  let step = 0;
  return () => {
    characters.forEach((character, i) => {
      const { collider, centre } = character;
      walkVelocity(walkers[i], step, character.upwardSpeed, velocity);
      movement.x = velocity[0] * STEP;
      movement.y = velocity[1] * STEP;
      movement.z = velocity[2] * STEP;
      controller.computeColliderMovement(collider, movement);
      controller.computedMovement(movement);
      character.upwardSpeed = controller.computedGrounded() ? 0 : velocity[1];
      feet[3 * i] = centre.x += movement.x;
      centre.y += movement.y;
      feet[3 * i + 1] = centre.y - centreHeight;
      feet[3 * i + 2] = centre.z += movement.z;
      collider.setTranslation(centre);
    });
    step++;
  };
}
