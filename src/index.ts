export { CharacterController, FloatingCharacter, RigidbodyCharacter } from './character/kinds';
export { CharacterMotor, type MotorEvents } from './character/motor/motor';
export type { HeldInput, MotorInput } from './character/motor/motor-input';
export type { MotorOptions, StrideLength } from './character/motor/motor-options';
export { cameraRelativeMove, type Stick, tankInput } from './character/motor/sticks';
export { CharacterMover, type TeleportOptions } from './character/mover';
export type { MoverContact, MoverEvents, MoverHit } from './character/mover-events';
export type {
  CharacterControllerOptions,
  FloatingCharacterOptions,
  MoverOptions,
  MoveStrategy,
  RigidbodyCharacterOptions,
} from './character/mover-options';
export type { MoverFilter } from './character/movers/movers';
export { CollisionFlags } from './character/walk/walker';
export { type BoxOptions, box } from './collision/shapes/box';
export { type CapsuleOptions, capsule } from './collision/shapes/capsule';
export { type ConeOptions, cone } from './collision/shapes/cone';
export { type ConvexHullOptions, convexHull } from './collision/shapes/convex-hull';
export { type CylinderOptions, cylinder } from './collision/shapes/cylinder';
export type { HeightfieldOptions } from './collision/shapes/heightfield';
export { plane } from './collision/shapes/plane';
export type { PointList } from './collision/shapes/points';
export { scaled } from './collision/shapes/scaled';
export { Shape, type ShapeType } from './collision/shapes/shape';
export { type SphereOptions, sphere } from './collision/shapes/sphere';
export type { TriangleMeshOptions } from './collision/shapes/triangle-mesh';
export { type Triangulation, triangulate } from './collision/shapes/triangulate';
export { type DebugOptions, getDebugLines } from './debug/debug-lines';
export type { DebugLines } from './debug/pen';
export { PhysicsError, type PhysicsErrorCode } from './input/error';
export { defineLayers, type LayerSet } from './input/layers';
export type { Rotation, RotationLike, RotationOut, Vector, VectorLike, VectorOut } from './input/vectors';
export type { KernelSet } from './kernel/kernel-set';
export { computePenetration, type Penetration, type ShapePose } from './query/compute-penetration';
export type { RayResults } from './query/ray-arrays';
export { type ExplodeOptions, explode } from './sandbox/explode';
export type { FieldOptions } from './sandbox/field/field';
export { Grab, type GrabOptions } from './sandbox/grab/grab';
export type { GrabEvents, ReleaseReason } from './sandbox/grab/grab-system';
export { RaycastVehicle } from './sandbox/vehicle/raycast-vehicle';
export type { RaycastVehicleOptions, VehicleInput, WheelOptions } from './sandbox/vehicle/vehicle-options';
export { Wheel } from './sandbox/vehicle/wheel';
export { Water, type WaterOptions } from './sandbox/water/water';
export type { WaterSurface } from './sandbox/water/water-record';
export { type Gust, Wind, type WindOptions } from './sandbox/wind/wind';
export { type LoadOptions, loadWorld } from './save/load-world';
export { type SaveOptions, saveWorld } from './save/save-world';
export { Body } from './world/bodies/body';
export type { AxisLocks, BodyOptions, BodyType, CollisionDetection, Interpolation } from './world/bodies/body-options';
export { Collider } from './world/bodies/collider';
export type { ColliderOptions, SurfaceOptions } from './world/bodies/collider-options';
export type { CombineMode, Material, MaterialOptions } from './world/bodies/material';
export type { ExplosionOptions, ForceMode } from './world/bodies/pushes';
export { Checkpoint } from './world/checkpoint';
export { Entity, type UserData } from './world/entity';
export type { ModifiableContact } from './world/events/contact-modifier';
export type {
  BodyEvent,
  BodyEvents,
  ColliderEvents,
  ColliderPair,
  Collision,
  ContactPoint,
  WorldEvents,
} from './world/events/event-types';
export type { IdOption } from './world/ids';
export { Joint, type JointBreak, type JointEvents } from './world/joints/joint';
export type {
  AngularMotor,
  BallJointOptions,
  CommonJointOptions,
  ConfigurableJointOptions,
  DistanceJointOptions,
  FixedJointOptions,
  HingeJointOptions,
  JointAxisOptions,
  JointChanges,
  JointLimits,
  JointMotion,
  JointOptions,
  JointSpring,
  JointType,
  LinearMotor,
  SliderJointOptions,
  SpringFirmness,
  SpringJointOptions,
  SwingLimit,
} from './world/joints/joint-options';
export type { GearJointOptions, PathJointOptions, PulleyJointOptions } from './world/joints/row-joint-options';
export { createHit, type Hit } from './world/queries/hit';
export type { QueryExclusion, QueryOptions } from './world/queries/query';
export type { PoseArray, ReadPosesOptions } from './world/read-poses';
export type { WorldStats } from './world/stats';
export type { StepOptions } from './world/step-options';
export { heightfield, triangleMesh } from './world/surfaces';
export { World } from './world/world';
export type { WorldOptions } from './world/world-options';
