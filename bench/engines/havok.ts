/**
 * Havok through its raw calls, with no Babylon.js. Poses are read straight from its body buffer. A ball joint's swing is
 * limited on each of two axes. It reports about three times as many new contacts as the others, for the same collisions.
 */

import initialise, {
  type ConstraintAxis,
  type HP_BodyId,
  type HP_ShapeId,
  type HP_WorldId,
  type RayCastInput,
  type ShapeCastInput,
} from '@babylonjs/havok';
import { mat3, quat } from 'gl-matrix';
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
  type MaterialData,
  maySleep,
  POSE_SIZE,
  type ShapeData,
  STEP,
  sharingShapes,
} from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, UNTURNED, type Vector } from '../../examples/scenes/geometry';
import { createChurn, type Engine, perpendicular, type Simulation } from './engine';

/** In a browser Havok fetches its own binary. In Node it must be handed it. */
async function readBinary(): Promise<ArrayBuffer> {
  const [{ readFileSync }, { createRequire }] = await Promise.all([import('node:fs'), import('node:module')]);
  const path = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
  return new Uint8Array(readFileSync(path)).buffer;
}

const havok = await initialise(typeof window === 'undefined' ? { wasmBinary: await readBinary() } : {});

/** At run time a member of one of Havok's enums is an object that holds its number. */
const COLLISION_STARTED = (havok.EventType.COLLISION_STARTED as unknown as { value: number }).value;
const massPropertiesOf = sharingShapes((shape: HP_ShapeId) => havok.HP_Shape_BuildMassProperties(shape)[1]);

export const load = async (): Promise<Engine> => build;

function build(blueprint: Blueprint): Simulation | null {
  // Havok's character controller is part of Babylon.js, not of this package.
  if (blueprint.walkers) return null;
  // It cannot lock a body's position.
  if (blueprint.bodies.some((data) => data.lockPosition)) return null;
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, gravityOf(blueprint));
  if (blueprint.maxSpin) havok.HP_World_SetSpeedLimit(world, havok.HP_World_GetSpeedLimit(world)[1], blueprint.maxSpin);
  const { material = MATERIAL } = blueprint;
  const shapeOf = sharingShapes((data: ShapeData) => createShape(data, material));
  const compoundOf = sharingShapes((colliders: ColliderData[]) => createCompound(colliders, shapeOf));
  const create = (data: BodyData) => {
    const { colliders } = data;
    return createBody(
      world,
      data,
      blueprint,
      colliders.length > 1 ? compoundOf(colliders) : shapeOf(colliders[0].shape),
    );
  };
  const remove = (body: HP_BodyId) => {
    havok.HP_World_RemoveBody(world, body);
    havok.HP_Body_Release(body);
  };
  const bodies = new Map(blueprint.bodies.map((data) => [data, create(data)]));
  const bodyOf = (data: BodyData) => bodies.get(data) as HP_BodyId;
  const joints = (blueprint.joints ?? []).map((joint) => createJoint(joint, bodyOf));

  const readings = createReadings(blueprint);
  const awake = awakeBodies(blueprint).map(bodyOf);
  const others = blueprint.bodies.filter((data) => data.type === 'static' || data.sleeps).map(bodyOf);
  const offsetOf = (body: HP_BodyId) => havok.HP_Body_GetWorldTransformOffset(body)[1];
  const offsets = awake.map(offsetOf);
  const readPoses = createPoseReader(world, offsets, readings.poses);
  const cast = blueprint.casts && createCaster(world, blueprint.casts, readings.rayDistances);
  const churn = createChurn(blueprint, awake.length, (i, data) => {
    remove(awake[i]);
    awake[i] = create(data);
    offsets[i] = offsetOf(awake[i]);
  });
  const isAsleep = (body: HP_BodyId) =>
    havok.HP_Body_GetMotionType(body)[1] === havok.MotionType.DYNAMIC &&
    havok.HP_Body_GetActivationState(body)[1] === havok.ActivationState.INACTIVE;
  return {
    readings,
    frame(seconds = STEP) {
      cast?.();
      churn();
      havok.HP_World_Step(world, seconds);
      if (blueprint.listens) readings.collisions += countCollisions(world);
      readPoses();
    },
    removeLast() {
      offsets.pop();
      remove(awake.pop() as HP_BodyId);
    },
    massOf: (data) => havok.HP_Body_GetMassProperties(bodyOf(data))[1][1],
    velocitiesOf: (data) => [
      havok.HP_Body_GetLinearVelocity(bodyOf(data))[1],
      havok.HP_Body_GetAngularVelocity(bodyOf(data))[1],
    ],
    countAsleep: () => [...awake, ...others].filter(isAsleep).length,
    dispose() {
      for (const joint of joints) {
        havok.HP_Constraint_SetEnabled(joint, 0);
        havok.HP_Constraint_Release(joint);
      }
      for (const body of [...others, ...awake]) remove(body);
      havok.HP_World_Release(world);
    },
  };
}

/** How many contacts began in the last step. An event's record opens with its type. */
function countCollisions(world: HP_WorldId): number {
  const address = Number(world[0]);
  let count = 0;
  let [, event] = havok.HP_World_GetCollisionEvents(world);
  for (; event; event = havok.HP_World_GetNextCollisionEvent(address, event)) {
    if (havok.HEAP32[event >> 2] === COLLISION_STARTED) count++;
  }
  return count;
}

/** Calls `use` with the address of a copy of `array` in Havok's memory. */
function withCopy<Result>(array: Float32Array | Uint32Array, use: (address: number) => Result): Result {
  const address = havok._malloc(array.byteLength);
  havok.HEAPU8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
  const result = use(address);
  havok._free(address);
  return result;
}

function createGeometry(data: ShapeData) {
  switch (data.type) {
    case 'box':
      return havok.HP_Shape_CreateBox(ORIGIN, UNTURNED, data.size);
    case 'sphere':
      return havok.HP_Shape_CreateSphere(ORIGIN, data.radius);
    case 'capsule': {
      const reach = data.height / 2 - data.radius;
      return havok.HP_Shape_CreateCapsule([0, -reach, 0], [0, reach, 0], data.radius);
    }
    case 'cylinder':
      return havok.HP_Shape_CreateCylinder([0, -data.height / 2, 0], [0, data.height / 2, 0], data.radius);
    case 'convexHull':
      return withCopy(data.points, (points) => havok.HP_Shape_CreateConvexHull(points, data.points.length / 3));
    case 'triangleMesh':
      return withCopy(data.vertices, (vertices) =>
        withCopy(data.indices, (indices) =>
          havok.HP_Shape_CreateMesh(vertices, data.vertices.length / 3, indices, data.indices.length / 3),
        ),
      );
  }
}

function createShape(data: ShapeData, { friction, bounciness }: MaterialData): HP_ShapeId {
  const [result, shape] = createGeometry(data);
  if (result !== havok.Result.RESULT_OK) throw new Error(`Havok could not build a ${data.type}`);
  const { ARITHMETIC_MEAN, MAXIMUM } = havok.MaterialCombine;
  havok.HP_Shape_SetMaterial(shape, [friction, friction, data.bounciness ?? bounciness, ARITHMETIC_MEAN, MAXIMUM]);
  havok.HP_Shape_SetDensity(shape, data.density ?? DENSITY);
  return shape;
}

function createCompound(colliders: ColliderData[], shapeOf: (data: ShapeData) => HP_ShapeId): HP_ShapeId {
  const [, container] = havok.HP_Shape_CreateContainer();
  for (const { shape, position = ORIGIN, rotation = UNTURNED } of colliders) {
    havok.HP_Shape_AddChild(container, shapeOf(shape), [position, rotation, [1, 1, 1]]);
  }
  return container;
}

function createBody(world: HP_WorldId, data: BodyData, blueprint: Blueprint, shape: HP_ShapeId): HP_BodyId {
  const { DYNAMIC, KINEMATIC, STATIC } = havok.MotionType;
  const [, body] = havok.HP_Body_Create();
  havok.HP_Body_SetShape(body, shape);
  havok.HP_Body_SetMotionType(body, { dynamic: DYNAMIC, kinematic: KINEMATIC, static: STATIC }[data.type]);
  havok.HP_Body_SetQTransform(body, [data.position, data.rotation ?? UNTURNED]);
  havok.HP_World_AddBody(world, body, false);
  if (data.type === 'static') return body;
  const [centre, ...rest] = massPropertiesOf(shape);
  havok.HP_Body_SetMassProperties(body, [data.centerOfMass ?? centre, ...rest]);
  if (blueprint.listens) havok.HP_Body_SetEventMask(body, COLLISION_STARTED);
  havok.HP_Body_SetLinearDamping(body, 0);
  havok.HP_Body_SetAngularDamping(body, 0);
  havok.HP_Body_SetLinearVelocity(body, data.linearVelocity ?? ORIGIN);
  havok.HP_Body_SetAngularVelocity(body, data.angularVelocity ?? ORIGIN);
  if (!maySleep(blueprint, data)) havok.HP_Body_SetActivationControl(body, havok.ActivationControl.ALWAYS_ACTIVE);
  return body;
}

function createJoint(data: JointData, bodyOf: (data: BodyData) => HP_BodyId) {
  const [, joint] = havok.HP_Constraint_Create();
  havok.HP_Constraint_SetParentBody(joint, bodyOf(data.connectedBody));
  havok.HP_Constraint_SetChildBody(joint, bodyOf(data.body));
  havok.HP_Constraint_SetAnchorInParent(joint, data.connectedAnchor, data.axis, perpendicular(data.axis));
  havok.HP_Constraint_SetAnchorInChild(joint, data.anchor, data.axis, perpendicular(data.axis));
  const { LINEAR_X, LINEAR_Y, LINEAR_Z, ANGULAR_X, ANGULAR_Y, ANGULAR_Z } = havok.ConstraintAxis;
  const { LOCKED, LIMITED } = havok.ConstraintAxisLimitMode;
  const free = { ball: [ANGULAR_X, ANGULAR_Y, ANGULAR_Z], hinge: [ANGULAR_X], slider: [LINEAR_X], fixed: [] }[
    data.type
  ] as unknown[];
  for (const axis of [LINEAR_X, LINEAR_Y, LINEAR_Z, ANGULAR_X, ANGULAR_Y, ANGULAR_Z]) {
    if (!free.includes(axis)) havok.HP_Constraint_SetAxisMode(joint, axis, LOCKED);
  }
  const limit = (axis: ConstraintAxis, min: number, max: number) => {
    havok.HP_Constraint_SetAxisMode(joint, axis, LIMITED);
    havok.HP_Constraint_SetAxisMinLimit(joint, axis, min);
    havok.HP_Constraint_SetAxisMaxLimit(joint, axis, max);
  };
  const { limits, swingLimit, motor, spring } = data;
  if (limits) limit(ANGULAR_X, limits.min, limits.max);
  if (swingLimit) for (const axis of [ANGULAR_Y, ANGULAR_Z]) limit(axis, -swingLimit, swingLimit);
  if (spring) {
    havok.HP_Constraint_SetAxisMotorType(joint, ANGULAR_X, havok.ConstraintMotorType.SPRING_FORCE);
    havok.HP_Constraint_SetAxisMotorPositionTarget(joint, ANGULAR_X, 0);
    havok.HP_Constraint_SetAxisMotorStiffness(joint, ANGULAR_X, spring.stiffness);
    havok.HP_Constraint_SetAxisMotorDamping(joint, ANGULAR_X, spring.damping);
    havok.HP_Constraint_SetAxisMotorMaxForce(joint, ANGULAR_X, 1e30);
  }
  if (motor) {
    const axis = data.type === 'hinge' ? ANGULAR_X : LINEAR_X;
    havok.HP_Constraint_SetAxisMotorType(joint, axis, havok.ConstraintMotorType.VELOCITY);
    havok.HP_Constraint_SetAxisMotorTarget(joint, axis, motor.speed);
    havok.HP_Constraint_SetAxisMotorMaxForce(joint, axis, motor.maxForce);
  }
  havok.HP_Constraint_SetCollisionsEnabled(joint, 0);
  havok.HP_Constraint_SetEnabled(joint, 1);
  return joint;
}

/** Returns the function that reads the pose at each of `offsets` in the body buffer. It holds 4×4 matrices, by columns. */
function createPoseReader(world: HP_WorldId, offsets: number[], poses: Float32Array): () => void {
  const matrix = mat3.create();
  const rotation = quat.create();
  return () => {
    const [, buffer] = havok.HP_World_GetBodyBuffer(world);
    const heap = havok.HEAPF32;
    for (let i = 0, at = 0; i < offsets.length; i++, at += POSE_SIZE) {
      const from = (buffer + offsets[i]) >> 2;
      for (let k = 0; k < 3; k++) {
        matrix[k] = heap[from + k];
        matrix[3 + k] = heap[from + 4 + k];
        matrix[6 + k] = heap[from + 8 + k];
        poses[at + k] = heap[from + 12 + k];
      }
      quat.fromMat3(rotation, matrix);
      for (let k = 0; k < 4; k++) poses[at + 3 + k] = rotation[k];
    }
  };
}

/** Returns the function that makes every cast. */
function createCaster(world: HP_WorldId, { rays, length, radius }: CastData, distances: Float32Array): () => void {
  const [, collector] = havok.HP_QueryCollector_Create(1);
  const isHit = () => havok.HP_QueryCollector_GetNumHits(collector)[1] > 0;
  const ends = rays.map(({ origin, direction }) => origin.map((x, axis) => x + length * direction[axis]) as Vector);
  if (!radius) {
    const inputs = rays.map(({ origin }, i): RayCastInput => [origin, ends[i], [~0, ~0], false, [0n]]);
    return () => {
      for (let i = 0; i < inputs.length; i++) {
        havok.HP_World_CastRayWithCollector(world, collector, inputs[i]);
        distances[i] = isHit() ? havok.HP_QueryCollector_GetCastRayResult(collector, 0)[1][0] * length : -1;
      }
    };
  }
  const [, ball] = havok.HP_Shape_CreateSphere(ORIGIN, radius);
  const inputs = rays.map(({ origin }, i): ShapeCastInput => [ball, UNTURNED, origin, ends[i], false, [0n]]);
  return () => {
    for (let i = 0; i < inputs.length; i++) {
      havok.HP_World_ShapeCastWithCollector(world, collector, inputs[i]);
      distances[i] = isHit() ? havok.HP_QueryCollector_GetShapeCastResult(collector, 0)[1][0] * length : -1;
    }
  };
}
