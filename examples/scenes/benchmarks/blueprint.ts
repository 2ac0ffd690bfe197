/** A benchmark scene as plain data, from which Ballast and every other engine build the very same world. */

import { cos, ORIGIN, type Rotation, sin, type Vector } from '../geometry';
import type { Random } from '../random';
import type { Appearance, Viewpoint } from '../scene';

/** Seconds. */
export const STEP = 1 / 60;
/** m/s², along Y. */
export const GRAVITY = -9.81;
/** Unless a blueprint says otherwise. Nothing is ever damped. */
export const MATERIAL: MaterialData = { friction: 0.5, bounciness: 0 };
/** kg/m³, unless a shape says otherwise. */
export const DENSITY = 1000;
/** Numbers in a pose: a position, then a quaternion. */
export const POSE_SIZE = 7;
/** The capsule and the settings of every character, in metres and radians. */
export const WALKER = { radius: 0.3, height: 1.8, skin: 0.02, step: 0.3, snap: 0.3, slopeLimit: Math.PI / 4 };
/** Characters walk at this many m/s round circles of this many metres. */
export const WALK = { speed: 4, radius: 4 };

/** Of every collider alike, so that it does not matter how an engine combines two. */
export interface MaterialData {
  /** At rest and sliding. */
  friction: number;
  bounciness: number;
}

export interface MeshData {
  type: 'triangleMesh';
  vertices: Float32Array;
  indices: Uint32Array;
}

/**
 * Colliders that share one of these objects share one shape in the engine. A capsule's height includes its caps. A
 * `bounciness` here replaces the material's, and the greater of two is used.
 */
export type ShapeData = { density?: number; bounciness?: number } & (
  | { type: 'box'; size: Vector }
  | { type: 'sphere'; radius: number }
  | { type: 'capsule'; radius: number; height: number }
  | { type: 'cylinder'; radius: number; height: number }
  | { type: 'convexHull'; points: Float32Array }
  | MeshData
);

export interface ColliderData {
  shape: ShapeData;
  position?: Vector;
  rotation?: Rotation;
  appearance?: Appearance;
}

export interface BodyData {
  type: 'dynamic' | 'kinematic' | 'static';
  /** A lone collider sits at the body's origin. Bodies that share this array may share one compound shape. */
  colliders: ColliderData[];
  position: Vector;
  rotation?: Rotation;
  linearVelocity?: Vector;
  angularVelocity?: Vector;
  /** In the body's space, for a shape whose own lies at its origin. */
  centerOfMass?: Vector;
  /** Along the world's X, Y and Z. */
  lockPosition?: [boolean, boolean, boolean];
  /** The body may sleep, and does once the scene has warmed up. Its pose is not read. */
  sleeps?: boolean;
}

/** The two bodies of a joint do not collide. Each anchor is in its own body's space, and `axis` is in both. */
export interface JointData {
  type: 'ball' | 'hinge' | 'slider' | 'fixed';
  body: BodyData;
  connectedBody: BodyData;
  anchor: Vector;
  connectedAnchor: Vector;
  axis: Vector;
  /** Radians about `axis`, on either side of 0: a hinge's angle, or a ball joint's twist. */
  limits?: { min: number; max: number };
  /** Radians by which `axis` may lean. A ball joint has both kinds of limit, or neither. */
  swingLimit?: number;
  /** For a slider, in m/s and newtons; or for a hinge, in rad/s and N·m. */
  motor?: { speed: number; maxForce: number };
  /** For a hinge that has no motor, in N·m/rad and N·m·s/rad. It pulls toward an angle of 0. */
  spring?: { stiffness: number; damping: number };
}

export interface RayData {
  origin: Vector;
  direction: Vector;
}

/** Cast on every frame, one call each, for the closest hit. */
export interface CastData {
  rays: RayData[];
  /** Metres. */
  length: number;
  /** Metres. A sphere of this radius is cast along each ray. */
  radius?: number;
  /** An engine that can cast all the rays in one call does so. */
  isBatch?: boolean;
}

/** Before each step the `count` oldest moving bodies are removed, and the next of `spares` made, round and round. */
export interface ChurnData {
  count: number;
  spares: BodyData[];
}

export interface WalkerData {
  /** Where the feet start. */
  position: Vector;
  /** Radians about Y, at the start. */
  heading: number;
}

/** What an engine hands back after a frame. */
export interface Readings {
  /** The pose of each of `awakeBodies(blueprint)`. */
  poses: Float32Array;
  /** How far each ray went before a hit, or for a miss -1 or Infinity. */
  rayDistances: Float32Array;
  /** The position of each character's feet. */
  feet: Float32Array;
  /** How many times a listener has heard of a new contact, in a blueprint that `listens`. */
  collisions: number;
}

export interface Outcome extends Readings {
  /** Steps taken. */
  steps: number;
  /** How many dynamic bodies the engine has asleep. */
  asleep: number;
}

/** All that an engine needs to build a world. */
export interface Blueprint {
  bodies: BodyData[];
  material?: MaterialData;
  joints?: JointData[];
  casts?: CastData;
  walkers?: WalkerData[];
  churn?: ChurnData;
  /** A listener is called for every contact that begins. */
  listens?: boolean;
  /** m/s². Default: `GRAVITY` along Y. */
  gravity?: Vector;
  /** Every body may sleep. Otherwise all are kept awake but those that are marked. */
  canSleep?: boolean;
  /** rad/s. An engine that caps spin by default has its cap raised to this. */
  maxSpin?: number;
}

export interface Plan extends Blueprint {
  camera: Viewpoint;
  sanity(outcome: Outcome): string;
}

export interface Benchmark {
  name: string;
  description: string;
  /** Frames before the action, which are not timed. Default 1: in its first step an engine finishes building the world. */
  warmUp?: number;
  /** Frames to time. */
  frames: number;
  plan(scale: number, random: Random): Plan;
}

/** The bodies that move throughout the timed frames, and whose poses a frame reads. */
export const awakeBodies = (blueprint: Blueprint): BodyData[] =>
  blueprint.bodies.filter((body) => body.type !== 'static' && !body.sleeps);

export const gravityOf = ({ gravity }: Blueprint): Vector => gravity ?? [0, GRAVITY, 0];

export const maySleep = (blueprint: Blueprint, body: BodyData): boolean => body.sleeps ?? blueprint.canSleep ?? false;

export function createReadings(blueprint: Blueprint): Readings {
  return {
    poses: new Float32Array(POSE_SIZE * awakeBodies(blueprint).length),
    rayDistances: new Float32Array(blueprint.casts?.rays.length ?? 0),
    feet: new Float32Array(3 * (blueprint.walkers?.length ?? 0)),
    collisions: 0,
  };
}

/** The velocity that a character asks for in step number `step`, given its upward speed after the last (0 if grounded). */
export function walkVelocity(walker: WalkerData, step: number, upwardSpeed: number, out: Vector): Vector {
  const heading = walker.heading + (WALK.speed / WALK.radius) * step * STEP;
  out[0] = WALK.speed * sin(heading);
  out[1] = upwardSpeed + GRAVITY * STEP;
  out[2] = WALK.speed * cos(heading);
  return out;
}

/** Wraps an engine's factory of shapes, or of compound shapes, so that each description is built once. */
export function sharingShapes<Data, Shape>(create: (data: Data) => Shape): (data: Data) => Shape {
  const shapes = new Map<Data, Shape>();
  return (data) => {
    const shape = shapes.get(data) ?? create(data);
    shapes.set(data, shape);
    return shape;
  };
}

export const dynamicBody = (shape: ShapeData | ColliderData[], position: Vector, rotation?: Rotation): BodyData => ({
  type: 'dynamic',
  colliders: Array.isArray(shape) ? shape : [{ shape }],
  position,
  rotation,
});

export const staticBody = (shape: ShapeData, position = ORIGIN, appearance?: Appearance): BodyData => ({
  type: 'static',
  colliders: [{ shape, appearance }],
  position,
});

/** A square slab whose top is at y = 0. */
export const floor = (width: number): BodyData => staticBody({ type: 'box', size: [width, 1, width] }, [0, -0.5, 0]);

/** `count` at full scale, and never less than 1. */
export const scaledCount = (count: number, scale: number): number => Math.max(1, Math.round(count * scale));

export const shuffled = <Item>(items: Item[], random: Random): Item[] =>
  items
    .map((item) => ({ item, rank: random.next() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);

/** The positions in an array of poses. */
export function positionsOf(poses: Float32Array): Vector[] {
  return Array.from({ length: poses.length / POSE_SIZE }, (_, i) => {
    const at = i * POSE_SIZE;
    return [poses[at], poses[at + 1], poses[at + 2]];
  });
}

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export const centimetres = (metres: number): string => `${(100 * metres).toFixed(1)} cm`;
