/**
 * Jolt's multithreaded build, the only one with SIMD, with no worker threads. Queries and bodies are reached without
 * locks, poses are read straight from its memory, and characters have no inner body. A contact listener must have
 * all four callbacks, so a scene that listens also pays for those of the contacts that go on.
 */

import type JoltTypes from 'jolt-physics/wasm-multithread';
import initialise from 'jolt-physics/wasm-multithread';
import {
  awakeBodies,
  type Blueprint,
  type BodyData,
  type CastData,
  type ColliderData,
  createReadings,
  DENSITY,
  GRAVITY,
  gravityOf,
  type JointData,
  MATERIAL,
  type MeshData,
  maySleep,
  POSE_SIZE,
  type Readings,
  type ShapeData,
  STEP,
  sharingShapes,
  WALKER,
  type WalkerData,
  walkVelocity,
} from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, UNTURNED, type Vector } from '../../examples/scenes/geometry';
import { createChurn, type Engine, jointedNeighbours, perpendicular, type Simulation } from './engine';

const Jolt = await initialise();

const STATIC_LAYER = 0;
const MOVING_LAYER = 1;
/** Room for contacts. Jolt drops those that do not fit, and aborts if the room passes its 10 MB of scratch memory. */
const CONTACTS_PER_BODY = 6;

// Jolt copies vector arguments, so one of each kind serves every call that takes only one.
const scratch = { vector: new Jolt.Vec3(), point: new Jolt.RVec3(), rotation: new Jolt.Quat() };
function vector([x, y, z] = ORIGIN) {
  scratch.vector.Set(x, y, z);
  return scratch.vector;
}
function point([x, y, z] = ORIGIN) {
  scratch.point.Set(x, y, z);
  return scratch.point;
}
function quaternion([x, y, z, w] = UNTURNED) {
  scratch.rotation.Set(x, y, z, w);
  return scratch.rotation;
}
const fromVector = (value: JoltTypes.Vec3): Vector => [value.GetX(), value.GetY(), value.GetZ()];

export const load = async (): Promise<Engine> => build;

function build(blueprint: Blueprint): Simulation {
  const jolt = createInterface(blueprint);
  const system = jolt.GetPhysicsSystem();
  system.SetGravity(vector(gravityOf(blueprint)));
  const shapeOf = sharingShapes(createShape);
  const compoundOf = sharingShapes((colliders: ColliderData[]) => createCompound(colliders, shapeOf));
  const bodyInterface = system.GetBodyInterfaceNoLock();
  const create = (data: BodyData) => {
    const { colliders } = data;
    return createBody(
      bodyInterface,
      data,
      blueprint,
      colliders.length > 1 ? compoundOf(colliders) : shapeOf(colliders[0].shape),
    );
  };
  const remove = (body: JoltTypes.Body) => {
    bodyInterface.RemoveBody(body.GetID());
    bodyInterface.DestroyBody(body.GetID());
  };
  const bodies = new Map(blueprint.bodies.map((data) => [data, create(data)]));
  const bodyOf = (data: BodyData) => bodies.get(data) as JoltTypes.Body;
  if (blueprint.joints) createJoints(system, blueprint, bodyOf);
  system.OptimizeBroadPhase();

  const readings = createReadings(blueprint);
  const { poses } = readings;
  const awake = awakeBodies(blueprint).map(bodyOf);
  const cast = blueprint.casts && createCaster(jolt, blueprint.casts, readings.rayDistances);
  const walk = createWalkers(jolt, blueprint.walkers ?? [], readings.feet);
  const churn = createChurn(blueprint, awake.length, (i, data) => {
    remove(awake[i]);
    awake[i] = create(data);
  });
  if (blueprint.listens) system.SetContactListener(createListener(readings));
  const sleepers = blueprint.bodies.filter((data) => data.sleeps).map(bodyOf);
  return {
    readings,
    frame(seconds = STEP) {
      cast?.();
      walk();
      churn();
      jolt.Step(seconds, 1);
      const heap = Jolt.HEAPF32;
      for (let i = 0, at = 0; i < awake.length; i++, at += POSE_SIZE) {
        const position = Jolt.getPointer(awake[i].GetPosition()) >> 2;
        for (let k = 0; k < 3; k++) poses[at + k] = heap[position + k];
        const rotation = Jolt.getPointer(awake[i].GetRotation()) >> 2;
        for (let k = 0; k < 4; k++) poses[at + 3 + k] = heap[rotation + k];
      }
    },
    removeLast: () => remove(awake.pop() as JoltTypes.Body),
    massOf: (data) => 1 / bodyOf(data).GetMotionProperties().GetInverseMass(),
    velocitiesOf: (data) => [
      fromVector(bodyOf(data).GetLinearVelocity()),
      fromVector(bodyOf(data).GetAngularVelocity()),
    ],
    countAsleep: () => [...awake, ...sleepers].filter((body) => body.IsDynamic() && !body.IsActive()).length,
    dispose: () => Jolt.destroy(jolt),
  };
}

function createInterface({ bodies }: Blueprint): JoltTypes.JoltInterface {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STATIC_LAYER, MOVING_LAYER);
  pairs.EnableCollision(MOVING_LAYER, MOVING_LAYER);
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC_LAYER, MOVING_LAYER])
    trees.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));

  const settings = new Jolt.JoltSettings();
  const contacts = CONTACTS_PER_BODY * bodies.filter((body) => body.type === 'dynamic' && !body.sleeps).length;
  settings.mMaxWorkerThreads = 0;
  settings.mMaxBodies = Math.max(settings.mMaxBodies, bodies.length);
  settings.mMaxContactConstraints = Math.max(settings.mMaxContactConstraints, contacts + bodies.length);
  settings.mMaxBodyPairs = Math.max(settings.mMaxBodyPairs, 2 * settings.mMaxContactConstraints);
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = trees;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2);
  return new Jolt.JoltInterface(settings);
}

function finish(settings: JoltTypes.ShapeSettings): JoltTypes.Shape {
  const result = settings.Create();
  if (result.HasError()) throw new Error(result.GetError().c_str());
  const shape = result.Get();
  shape.AddRef();
  Jolt.destroy(settings);
  return shape;
}

function createShape(data: ShapeData): JoltTypes.Shape {
  if (data.type === 'triangleMesh') return finish(describeMesh(data));
  const settings = describeSolid(data);
  settings.mDensity = data.density ?? DENSITY;
  return finish(settings);
}

function describeSolid(data: Exclude<ShapeData, MeshData>): JoltTypes.ConvexShapeSettings {
  switch (data.type) {
    case 'box':
      return new Jolt.BoxShapeSettings(vector(data.size).Mul(0.5));
    case 'sphere':
      return new Jolt.SphereShapeSettings(data.radius);
    case 'capsule':
      return new Jolt.CapsuleShapeSettings(data.height / 2 - data.radius, data.radius);
    case 'cylinder':
      return new Jolt.CylinderShapeSettings(data.height / 2, data.radius);
    case 'convexHull': {
      const settings = new Jolt.ConvexHullShapeSettings();
      const { points } = data;
      for (let i = 0; i < points.length; i += 3)
        settings.mPoints.push_back(vector([points[i], points[i + 1], points[i + 2]]));
      return settings;
    }
  }
}

function describeMesh({ vertices, indices }: MeshData): JoltTypes.MeshShapeSettings {
  const settings = new Jolt.MeshShapeSettings();
  settings.mTriangleVertices.resize(vertices.length / 3);
  Jolt.HEAPF32.set(vertices, Jolt.getPointer(settings.mTriangleVertices.at(0)) >> 2);
  const triangles = settings.mIndexedTriangles;
  triangles.resize(indices.length / 3);
  const first = Jolt.getPointer(triangles.at(0)) >> 2;
  const stride = (Jolt.getPointer(triangles.at(1)) >> 2) - first;
  const heap = Jolt.HEAPU32;
  // A triangle's record opens with its three indices.
  for (let i = 0; i < indices.length; i++) heap[first + stride * Math.floor(i / 3) + (i % 3)] = indices[i];
  return settings;
}

function createCompound(colliders: ColliderData[], shapeOf: (data: ShapeData) => JoltTypes.Shape): JoltTypes.Shape {
  const compound = new Jolt.StaticCompoundShapeSettings();
  for (const { shape, position, rotation } of colliders) {
    const child = shapeOf(shape);
    compound.AddShapeShape(vector(position), quaternion(rotation), child, 0);
  }
  return finish(compound);
}

function createBody(
  bodyInterface: JoltTypes.BodyInterface,
  data: BodyData,
  blueprint: Blueprint,
  solid: JoltTypes.Shape,
) {
  const { material = MATERIAL } = blueprint;
  const shape = data.centerOfMass ? new Jolt.OffsetCenterOfMassShape(solid, vector(data.centerOfMass)) : solid;
  const motion = {
    dynamic: Jolt.EMotionType_Dynamic,
    kinematic: Jolt.EMotionType_Kinematic,
    static: Jolt.EMotionType_Static,
  }[data.type];
  const layer = data.type === 'static' ? STATIC_LAYER : MOVING_LAYER;
  const settings = new Jolt.BodyCreationSettings(shape, point(data.position), quaternion(data.rotation), motion, layer);
  settings.mLinearVelocity = vector(data.linearVelocity);
  settings.mAngularVelocity = vector(data.angularVelocity);
  settings.mFriction = material.friction;
  settings.mRestitution = data.colliders[0].shape.bounciness ?? material.bounciness;
  settings.mLinearDamping = 0;
  settings.mAngularDamping = 0;
  settings.mAllowSleeping = maySleep(blueprint, data);
  if (blueprint.maxSpin) settings.mMaxAngularVelocity = blueprint.maxSpin;
  if (data.lockPosition) {
    const axes = [Jolt.EAllowedDOFs_TranslationX, Jolt.EAllowedDOFs_TranslationY, Jolt.EAllowedDOFs_TranslationZ];
    for (const [i, axis] of axes.entries()) if (data.lockPosition[i]) settings.mAllowedDOFs &= ~axis;
  }
  const body = bodyInterface.CreateBody(settings);
  Jolt.destroy(settings);
  bodyInterface.AddBody(
    body.GetID(),
    data.type === 'static' ? Jolt.EActivation_DontActivate : Jolt.EActivation_Activate,
  );
  return body;
}

function createJoints(
  system: JoltTypes.PhysicsSystem,
  blueprint: Blueprint,
  bodyOf: (data: BodyData) => JoltTypes.Body,
): void {
  const filter = new Jolt.GroupFilterTable(blueprint.bodies.length);
  for (const [a, b] of jointedNeighbours(blueprint)) filter.DisableCollision(a, b);
  blueprint.bodies.forEach((data, i) => {
    const group = bodyOf(data).GetCollisionGroup();
    group.SetGroupFilter(filter);
    group.SetGroupID(0);
    group.SetSubGroupID(i);
  });
  for (const joint of blueprint.joints ?? []) {
    const settings = describeJoint(joint);
    const constraint = settings.Create(bodyOf(joint.connectedBody), bodyOf(joint.body));
    system.AddConstraint(constraint);
    Jolt.destroy(settings);
    if (joint.type === 'hinge') driveHinge(Jolt.castObject(constraint, Jolt.HingeConstraint), joint);
    if (!joint.motor || joint.type !== 'slider') continue;
    const slider = Jolt.castObject(constraint, Jolt.SliderConstraint);
    slider.GetMotorSettings().mMinForceLimit = -joint.motor.maxForce;
    slider.GetMotorSettings().mMaxForceLimit = joint.motor.maxForce;
    slider.SetMotorState(Jolt.EMotorState_Velocity);
    slider.SetTargetVelocity(joint.motor.speed);
  }
}

function driveHinge(hinge: JoltTypes.HingeConstraint, { motor, spring }: JointData): void {
  const settings = hinge.GetMotorSettings();
  if (spring) {
    settings.mSpringSettings.mMode = Jolt.ESpringMode_StiffnessAndDamping;
    settings.mSpringSettings.mStiffness = spring.stiffness;
    settings.mSpringSettings.mDamping = spring.damping;
    hinge.SetMotorState(Jolt.EMotorState_Position);
  }
  if (motor) {
    [settings.mMinTorqueLimit, settings.mMaxTorqueLimit] = [-motor.maxForce, motor.maxForce];
    hinge.SetMotorState(Jolt.EMotorState_Velocity);
    hinge.SetTargetAngularVelocity(motor.speed);
  }
}

function describeJoint(data: JointData): JoltTypes.TwoBodyConstraintSettings {
  const settings = describeAxes(data);
  settings.mSpace = Jolt.EConstraintSpace_LocalToBodyCOM;
  if (settings instanceof Jolt.SwingTwistConstraintSettings) {
    settings.mPosition1 = point(data.connectedAnchor);
    settings.mPosition2 = point(data.anchor);
  } else {
    settings.mPoint1 = point(data.connectedAnchor);
    settings.mPoint2 = point(data.anchor);
  }
  return settings;
}

function describeAxes({ type, axis, limits, swingLimit }: JointData) {
  switch (type) {
    case 'fixed':
      return new Jolt.FixedConstraintSettings();
    case 'slider': {
      const settings = new Jolt.SliderConstraintSettings();
      settings.mSliderAxis1 = settings.mSliderAxis2 = vector(axis);
      settings.mNormalAxis1 = settings.mNormalAxis2 = vector(perpendicular(axis));
      return settings;
    }
    case 'hinge': {
      const settings = new Jolt.HingeConstraintSettings();
      settings.mHingeAxis1 = settings.mHingeAxis2 = vector(axis);
      settings.mNormalAxis1 = settings.mNormalAxis2 = vector(perpendicular(axis));
      if (limits) [settings.mLimitsMin, settings.mLimitsMax] = [limits.min, limits.max];
      return settings;
    }
    case 'ball': {
      if (!limits || !swingLimit) return new Jolt.PointConstraintSettings();
      const settings = new Jolt.SwingTwistConstraintSettings();
      settings.mTwistAxis1 = settings.mTwistAxis2 = vector(axis);
      settings.mPlaneAxis1 = settings.mPlaneAxis2 = vector(perpendicular(axis));
      settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = swingLimit;
      [settings.mTwistMinAngle, settings.mTwistMaxAngle] = [limits.min, limits.max];
      return settings;
    }
  }
}

function createListener(readings: Readings): JoltTypes.ContactListenerJS {
  const listener = new Jolt.ContactListenerJS();
  listener.OnContactValidate = () => Jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
  listener.OnContactAdded = () => readings.collisions++;
  listener.OnContactPersisted = listener.OnContactRemoved = () => {};
  return listener;
}

/** Filters that let everything through. */
const createFilters = () =>
  [
    new Jolt.BroadPhaseLayerFilter(),
    new Jolt.ObjectLayerFilter(),
    new Jolt.BodyFilter(),
    new Jolt.ShapeFilter(),
  ] as const;

/** Returns the function that makes every cast. */
function createCaster(jolt: JoltTypes.JoltInterface, data: CastData, distances: Float32Array): () => void {
  const query = jolt.GetPhysicsSystem().GetNarrowPhaseQueryNoLock();
  return data.radius ? castSpheres(query, data, data.radius, distances) : castRays(query, data, distances);
}

function castRays(query: JoltTypes.NarrowPhaseQuery, { rays, length }: CastData, distances: Float32Array): () => void {
  const casts = rays.map((ray) => new Jolt.RRayCast(point(ray.origin), vector(ray.direction).Mul(length)));
  const settings = new Jolt.RayCastSettings();
  const collector = new Jolt.CastRayClosestHitCollisionCollector();
  const hit = collector.mHit;
  const [treeFilter, layerFilter, bodyFilter, shapeFilter] = createFilters();
  return () => {
    for (let i = 0; i < casts.length; i++) {
      collector.Reset();
      query.CastRay(casts[i], settings, collector, treeFilter, layerFilter, bodyFilter, shapeFilter);
      distances[i] = collector.HadHit() ? hit.mFraction * length : -1;
    }
  };
}

function castSpheres(
  query: JoltTypes.NarrowPhaseQuery,
  { rays, length }: CastData,
  radius: number,
  distances: Float32Array,
): () => void {
  const [ball, scale, base] = [
    createShape({ type: 'sphere', radius }),
    new Jolt.Vec3(1, 1, 1),
    new Jolt.RVec3(0, 0, 0),
  ];
  const casts = rays.map(({ origin, direction }) => {
    const start = Jolt.RMat44.prototype.sTranslation(point(origin));
    return new Jolt.RShapeCast(ball, scale, start, vector(direction).Mul(length));
  });
  const settings = new Jolt.ShapeCastSettings();
  const collector = new Jolt.CastShapeClosestHitCollisionCollector();
  const hit = collector.mHit;
  const [treeFilter, layerFilter, bodyFilter, shapeFilter] = createFilters();
  return () => {
    for (let i = 0; i < casts.length; i++) {
      collector.Reset();
      query.CastShape(casts[i], settings, base, collector, treeFilter, layerFilter, bodyFilter, shapeFilter);
      distances[i] = collector.HadHit() ? hit.mFraction * length : -1;
    }
  };
}

/** Returns the function that moves every character by one step. */
function createWalkers(jolt: JoltTypes.JoltInterface, walkers: WalkerData[], feet: Float32Array): () => void {
  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = createShape({ type: 'capsule', radius: WALKER.radius, height: WALKER.height });
  settings.mShapeOffset = vector([0, WALKER.height / 2, 0]);
  settings.mCharacterPadding = WALKER.skin;
  settings.mMaxSlopeAngle = WALKER.slopeLimit;
  settings.mSupportingVolume = new Jolt.Plane(vector([0, 1, 0]), -WALKER.radius);
  const characters = walkers.map(
    ({ position }) => new Jolt.CharacterVirtual(settings, point(position), quaternion(), jolt.GetPhysicsSystem()),
  );
  const update = new Jolt.ExtendedUpdateSettings();
  update.mWalkStairsStepUp = vector([0, WALKER.step, 0]);
  update.mStickToFloorStepDown = vector([0, -WALKER.snap, 0]);
  const gravity = new Jolt.Vec3(0, GRAVITY, 0);
  const allocator = jolt.GetTempAllocator();
  const [treeFilter, layerFilter, bodyFilter, shapeFilter] = createFilters();
  const upwardSpeeds = new Float64Array(walkers.length);
  const velocity: Vector = [0, 0, 0];
  let step = 0;
  return () => {
    characters.forEach((character, i) => {
      character.SetLinearVelocity(vector(walkVelocity(walkers[i], step, upwardSpeeds[i], velocity)));
      character.ExtendedUpdate(STEP, gravity, update, treeFilter, layerFilter, bodyFilter, shapeFilter, allocator);
      upwardSpeeds[i] = character.IsSupported() ? 0 : velocity[1];
      const position = Jolt.getPointer(character.GetPosition()) >> 2;
      for (let k = 0; k < 3; k++) feet[3 * i + k] = Jolt.HEAPF32[position + k];
    });
    step++;
  };
}
