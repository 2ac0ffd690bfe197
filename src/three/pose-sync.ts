/**
 * Copies render poses into a three.js scene. An object is to end up at
 *
 *     world matrix = pose · offset · stretch
 *
 * where the stretch is the scale that it had in the world when it was added. Its local matrix is that, seen from its
 * parent.
 */

import type { Body, RotationLike, VectorLike } from 'ballast-physics';
import { type InstancedMesh, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { checkObject, nameOf, refuse, refuseScale } from './errors';
import { splitMatrix, UNIT_SCALE } from './frame';
import { Placement } from './placement';
import { updateAncestry, updateOwnMatrix } from './world-matrices';

/** A body or a character. */
export type PoseSource = Pick<Body, 'getRenderPosition' | 'getRenderRotation' | 'isRemoved'>;

/** Where an object's origin lies in the space of what it follows. Default: at its origin, unturned. */
export interface PoseOffset {
  /** Metres. */
  position?: VectorLike;
  rotation?: RotationLike;
}

interface Binding {
  source: PoseSource;
  /** offset · stretch. For an object, less its own `scale`, which stays the user's to change. */
  attachment: Matrix4;
  /** The pose at the last update. */
  position: Vector3;
  rotation: Quaternion;
}

interface ObjectBinding extends Binding {
  placement: Placement;
}

/** What one update has found out about an object in whose space poses are written. */
interface Space {
  update: number;
  fromWorld: Matrix4;
  hasMoved: boolean;
}

const matrix = new Matrix4();
const product = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();

/**
 * Makes three.js objects and instances follow bodies and characters, whatever their parents.
 *
 *     sync.add(body, mesh);
 *     world.advance(seconds);
 *     sync.update();
 */
export class PoseSync {
  private readonly objects = new Map<Object3D, ObjectBinding>();
  private readonly instances = new Map<InstancedMesh, Map<number, Binding>>();
  private readonly spaces = new WeakMap<Object3D, Space>();
  private updates = 0;

  /**
   * From now on `object` follows `source`, and keeps the size that it has in the world. It replaces whatever the object
   * followed before, and ends when `source` is removed.
   */
  add(source: PoseSource, object: Object3D, offset: PoseOffset = {}): void {
    checkObject(object);
    updateAncestry(object);
    const { stretch } = splitMatrix(object.matrixWorld, object) ?? refuseScale(object);
    const binding = bind(source, offset, stretch.scale(UNIT_SCALE.clone().divide(object.scale)));
    this.release(object);
    this.objects.set(object, { ...binding, placement: new Placement(object, binding.attachment) });
  }

  /** The same as {@link add}, for instance number `index` of `mesh`. */
  addInstance(source: PoseSource, mesh: InstancedMesh, index: number, offset: PoseOffset = {}): void {
    checkObject(mesh);
    if (!mesh.isInstancedMesh) refuse(`mesh must be an InstancedMesh, but it is ${nameOf(mesh)}. Use add for others.`);
    const capacity = mesh.instanceMatrix.count;
    if (!Number.isInteger(index) || index < 0 || index >= capacity) {
      refuse(`index must be a whole number from 0 to ${capacity - 1}, but it is ${index}.`);
    }
    updateAncestry(mesh);
    mesh.getMatrixAt(index, matrix);
    const { stretch } =
      splitMatrix(matrix.premultiply(mesh.matrixWorld), mesh) ?? refuseScale(mesh, `instance ${index} of `);
    const binding = bind(source, offset, stretch);
    this.instances.set(mesh, (this.instances.get(mesh) ?? new Map()).set(index, binding));
  }

  /** Leaves `object` where it is from now on: with `index`, just that instance, and otherwise all of them too. */
  remove(object: Object3D, index?: number): void {
    if (index !== undefined) {
      this.instances.get(object as InstancedMesh)?.delete(index);
      return;
    }
    this.release(object);
    this.instances.delete(object as InstancedMesh);
  }

  /** Call it once a frame, after `world.advance` and after moving any parents. */
  update(): void {
    this.updates++;
    for (const object of this.objects.keys()) this.place(object);
    for (const [mesh, bindings] of this.instances) this.placeInstances(mesh, bindings);
  }

  private release(object: Object3D): void {
    this.objects.get(object)?.placement.release();
    this.objects.delete(object);
  }

  private place(object: Object3D): void {
    const binding = this.objects.get(object);
    if (!binding) return;
    if (binding.source.isRemoved) {
      this.release(object);
      return;
    }
    const fromWorld = object.parent && this.spaceOf(object.parent).fromWorld;
    readPose(binding);
    binding.placement.write(composeLocal(binding, fromWorld));
  }

  /** A mesh whose instances are all at rest is not sent to the graphics card again. */
  private placeInstances(mesh: InstancedMesh, bindings: Map<number, Binding>): void {
    const { fromWorld, hasMoved } = this.spaceOf(mesh);
    let hasChanged = false;
    bindings.forEach((binding, index) => {
      if (binding.source.isRemoved) bindings.delete(index);
      else if (readPose(binding) || hasMoved) {
        mesh.setMatrixAt(index, composeLocal(binding, fromWorld));
        hasChanged = true;
      }
    });
    if (bindings.size === 0) this.instances.delete(mesh);
    if (!hasChanged) return;
    mesh.instanceMatrix.needsUpdate = true;
    // three.js works these out again when it next culls or picks the mesh.
    mesh.boundingSphere = null;
    mesh.boundingBox = null;
  }

  /** First places `object` and those of its ancestors that follow something themselves. */
  private spaceOf(object: Object3D): Space {
    let space = this.spaces.get(object);
    if (space?.update === this.updates) return space;
    if (object.parent) this.spaceOf(object.parent);
    this.place(object);
    updateOwnMatrix(object);
    if (!space) {
      space = { update: 0, fromWorld: new Matrix4(), hasMoved: true };
      this.spaces.set(object, space);
    }
    matrix.copy(object.matrixWorld).invert();
    space.hasMoved = !matrix.equals(space.fromWorld);
    space.fromWorld.copy(matrix);
    space.update = this.updates;
    return space;
  }
}

function bind(source: PoseSource, offset: PoseOffset, stretch: Matrix4): Binding {
  if (typeof source?.getRenderPosition !== 'function') {
    refuse('source must be a body or a character. It comes first, and the three.js object second.');
  }
  // A removed body refuses this, and says so.
  source.getRenderPosition(position);
  const { position: shift = [0, 0, 0], rotation: turn = [0, 0, 0, 1], ...others } = offset;
  for (const key in others) refuse(`offset has no option '${key}'. The choices are: position, rotation.`);
  position.fromArray(readComponents(shift, 'xyz', 'position'));
  rotation.fromArray(readComponents(turn, 'xyzw', 'rotation')).normalize();
  const attachment = stretch.premultiply(product.compose(position, rotation, UNIT_SCALE));
  return { source, attachment, position: new Vector3(Number.NaN), rotation: new Quaternion() };
}

function readComponents(value: VectorLike | RotationLike, names: string, option: string): number[] {
  const record = Object(value);
  const components = 'length' in record ? Array.from<number>(record) : [...names].map((name) => record[name]);
  if (components.length === names.length && components.every(Number.isFinite)) return components;
  return refuse(`offset ${option} must be ${names.length} finite numbers, but it is [${components.join(', ')}].`);
}

/** Returns whether the pose has changed. */
function readPose(binding: Binding): boolean {
  binding.source.getRenderPosition(position);
  binding.source.getRenderRotation(rotation);
  if (position.equals(binding.position) && rotation.equals(binding.rotation)) return false;
  binding.position.copy(position);
  binding.rotation.copy(rotation);
  return true;
}

function composeLocal(binding: Binding, fromWorld: Matrix4 | null): Matrix4 {
  matrix.compose(binding.position, binding.rotation, UNIT_SCALE).multiply(binding.attachment);
  return fromWorld ? matrix.premultiply(fromWorld) : matrix;
}
