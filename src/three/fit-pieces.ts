/** Gives each piece of a model its shape, and its place on the body. Pieces that are alike share a shape. */

import { PhysicsError } from 'ballast-physics';
import { Matrix4, type Object3D, Vector3 } from 'three';
import { nameOf, refuseScale } from './errors';
import { type FittedShape, fitShape } from './fit';
import { splitMatrix, UNIT_SCALE } from './frame';
import { geometryKey } from './parts';
import type { Piece } from './pieces';
import { readTriangles, type Triangles } from './triangles';

/** In the body's space. */
export type PlacedShape = FittedShape & { source: Object3D };

interface Attempt {
  /** Null where the triangles have no area. */
  fitted: FittedShape | null;
  /** Why they did not make the shape that was asked for. */
  fault?: PhysicsError;
}

/** Instances whose stretches agree to this many decimals share a shape. Their matrices are single precision. */
const STRETCH_DECIMALS = 5;

/** What `triangleMesh` and `convexHull` say of sound numbers that have too few dimensions. */
const DEGENERATE = /needs a triangle with an area|must enclose a volume/;

/**
 * Exported models hold stray lines, and one of those must not spoil the rest. A piece with no area is left out. It is an
 * error only if no piece at all makes the shape that was asked for.
 */
export function fitPieces(pieces: Piece[], toBody: Matrix4, areMerged: boolean): PlacedShape[] {
  const known = new Map<string, Attempt>();
  const attempts = pieces.map((piece) => (areMerged ? fitMerged(piece, toBody) : fitInOwnFrame(piece, toBody, known)));
  if (attempts.every(({ fault }) => fault)) throw attempts[0].fault;
  return attempts.flatMap(({ fitted }, i) => (fitted ? [{ ...fitted, source: pieces[i].source }] : []));
}

function fitMerged(piece: Piece, toBody: Matrix4): Attempt {
  const triangles = readTriangles(piece.parts, ({ matrix }) => toBody.clone().multiply(matrix));
  return attemptFit(triangles, piece);
}

function fitInOwnFrame(piece: Piece, toBody: Matrix4, known: Map<string, Attempt>): Attempt {
  const [{ mesh, matrix }] = piece.parts;
  const { position, rotation, stretch } = splitMatrix(matrix, mesh) ?? refuseScale(mesh);
  const key = [piece.fit, piece.doubleSided, stretchKey(stretch), ...piece.parts.map(geometryKey)].join('|');
  let attempt = known.get(key);
  if (!attempt) {
    const triangles = readTriangles(piece.parts, () => stretch);
    attempt = attemptFit(triangles, piece);
    known.set(key, attempt);
  }

  const { fitted } = attempt;
  if (!fitted) return attempt;
  const local = new Matrix4().compose(position, rotation, UNIT_SCALE).premultiply(toBody);
  return {
    fitted: {
      shape: fitted.shape,
      position: fitted.position.clone().applyMatrix4(local),
      rotation: rotation.setFromRotationMatrix(local).multiply(fitted.rotation),
    },
  };
}

/** The length and the direction of each axis, rounded. */
const stretchKey = (stretch: Matrix4) =>
  [0, 1, 2].map((column) => {
    const axis = new Vector3().setFromMatrixColumn(stretch, column);
    const length = axis.length();
    return [length.toExponential(STRETCH_DECIMALS), ...[...axis].map((x) => +(x / length).toFixed(STRETCH_DECIMALS))];
  });

function attemptFit(triangles: Triangles, { fit, doubleSided, source }: Piece): Attempt {
  try {
    return { fitted: fitShape(triangles, fit, doubleSided) };
  } catch (error) {
    if (!(error instanceof PhysicsError)) throw error;
    // It says which mesh was at fault, since a model may hold thousands.
    const fault = new PhysicsError(error.code, `Cannot fit a ${fit} to ${nameOf(source)}: ${error.message}`);
    if (!DEGENERATE.test(error.message)) throw fault;
    return { fitted: null, fault };
  }
}
