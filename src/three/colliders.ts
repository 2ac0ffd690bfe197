import type { Body, BodyOptions, ColliderOptions, World } from 'ballast-physics';
import { Matrix4, type Mesh, type Object3D } from 'three';
import { checkObject, nameOf, refuse, refuseScale } from './errors';
import { FITS, type Fit } from './fit';
import { fitPieces } from './fit-pieces';
import { type Frame, splitMatrix, UNIT_SCALE } from './frame';
import { checkReadable, findParts, type Part } from './parts';
import { type Piece, splitBySides, splitIntoPieces } from './pieces';
import { updateModel } from './world-matrices';

/** How meshes become shapes. */
export interface FitOptions {
  /** One fit for every mesh, or a function that chooses for each and returns `null` to leave it out. */
  fit?: Fit | ((mesh: Mesh) => Fit | null);
  /** Makes one shape of all the meshes that have the same fit, along the object's own axes. Default false. */
  merge?: boolean;
  /** Whether a `'mesh'` collides from behind as well. Default: where its material is `DoubleSide`. */
  doubleSided?: boolean;
}

type Placement = 'shape' | 'colliders' | 'position' | 'rotation';

/** What {@link collidersFromObject} takes. The options of a collider go to each of them. */
export type ObjectCollidersOptions = FitOptions & Omit<ColliderOptions, Placement | 'id'>;

/** What {@link createBodyFromObject} takes: the options of a body and of its colliders, less the shape and the pose. */
export type ObjectBodyOptions = FitOptions & Omit<BodyOptions, Placement>;

/** The options of a body that are really its colliders'. The type makes sure that none is missing. */
const COLLIDER_KEYS: Record<Exclude<keyof ColliderOptions, 'id' | 'enabled' | 'userData'>, true> = {
  shape: true,
  position: true,
  rotation: true,
  material: true,
  layer: true,
  isTrigger: true,
  isSolid: true,
  isQueryable: true,
  modifiableContacts: true,
  includeLayers: true,
  excludeLayers: true,
  layerPriority: true,
};

/**
 * Describes a collider for every mesh and instance under `object`, for a body at the object's world position and
 * rotation. All scale is baked into the shapes. `fit` defaults to `'mesh'`, and each collider's `userData` to the mesh
 * that it came from: to the group of a glTF mesh that has several materials, and to `object` when merged.
 */
export function collidersFromObject(object: Object3D, options: ObjectCollidersOptions = {}): ColliderOptions[] {
  const { fit = 'mesh', merge = false, doubleSided, ...shared } = options;
  for (const key of ['shape', 'position', 'rotation'] as const) {
    if ((shared as ColliderOptions)[key] !== undefined)
      refuse(`'${key}' is taken from the object. Leave the option out.`);
  }
  if (typeof merge !== 'boolean') refuse(`merge must be true or false, but it is ${merge}.`);
  if (doubleSided !== undefined && typeof doubleSided !== 'boolean') {
    refuse(`doubleSided must be true or false, but it is ${doubleSided}.`);
  }
  const body = frameOf(object);
  const toBody = new Matrix4().compose(body.position, body.rotation, UNIT_SCALE).invert();

  const pieces = [...groupByFit(object, fit)].flatMap(([fit, parts]): Piece[] => {
    // A surface needs no inside, unless it is a trigger, so each of its materials keeps a collider of its own.
    const whole = merge
      ? [{ parts, source: object, fit, doubleSided: false }]
      : splitIntoPieces(parts, fit, object, fit !== 'mesh' || shared.isTrigger === true);
    if (fit !== 'mesh') return whole;
    return doubleSided === undefined ? whole.flatMap(splitBySides) : whole.map((piece) => ({ ...piece, doubleSided }));
  });
  if (pieces.length === 0) refuse(`There are no triangles to make colliders from under ${nameOf(object)}.`);

  return fitPieces(pieces, toBody, merge).map(({ shape, position, rotation, source }) => ({
    ...shared,
    shape,
    position: position.toArray(),
    rotation: rotation.toArray(),
    userData: shared.userData ?? source,
  }));
}

function groupByFit(object: Object3D, fit: NonNullable<FitOptions['fit']>): Map<Fit, Part[]> {
  const partsByFit = new Map<Fit, Part[]>();
  for (const part of findParts(object)) {
    const chosen = typeof fit === 'function' ? fit(part.mesh) : fit;
    if (chosen === null) continue;
    if (!FITS.includes(chosen)) {
      refuse(`fit must be one of ${FITS.join(', ')}, but for ${nameOf(part.mesh)} it is '${chosen}'.`);
    }
    checkReadable(part.mesh);
    if (!partsByFit.get(chosen)?.push(part)) partsByFit.set(chosen, [part]);
  }
  return partsByFit;
}

/**
 * Creates a body where `object` is, with the colliders of {@link collidersFromObject}. `fit` defaults to `'hull'` for
 * a dynamic body and to `'mesh'` for the others, and `userData` to the object.
 */
export function createBodyFromObject(world: World, object: Object3D, options: ObjectBodyOptions = {}): Body {
  const { fit, merge, doubleSided, colliders, ...rest } = options as FitOptions & BodyOptions;
  if (colliders !== undefined) refuse("'colliders' are made from the object. Add any others with body.addCollider.");
  const pick = (isForColliders: boolean) =>
    Object.fromEntries(Object.entries(rest).filter(([key]) => Object.hasOwn(COLLIDER_KEYS, key) === isForColliders));
  const isDynamic = (options.type ?? 'dynamic') === 'dynamic';
  const made = collidersFromObject(object, {
    ...pick(true),
    fit: fit ?? (isDynamic ? 'hull' : 'mesh'),
    merge,
    doubleSided,
  });
  const frame = frameOf(object);
  const userData = options.userData ?? object;
  return world.createBody({
    ...pick(false),
    position: frame.position,
    rotation: frame.rotation,
    colliders: made,
    userData,
  });
}

/** Also brings every world matrix above and below `object` up to date. */
function frameOf(object: Object3D): Frame {
  checkObject(object);
  updateModel(object);
  return splitMatrix(object.matrixWorld, object) ?? refuseScale(object);
}
