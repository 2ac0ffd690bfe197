/** The surfaces as users make them: each also brings the code that lifts what lies on it when it is raised. */

import { buildHeightfield, type HeightfieldOptions } from '../collision/shapes/heightfield';
import type { Shape } from '../collision/shapes/shape';
import { buildTriangleMesh, type TriangleMeshOptions } from '../collision/shapes/triangle-mesh';
import { enableLifting } from '../dynamics/lifting/perches';

/**
 * A surface of up to 5 million triangles, for static and kinematic bodies. It need not be closed or clean: vertices
 * are welded, and duplicate and degenerate triangles ignored. The arrays are copied.
 */
export function triangleMesh(options: TriangleMeshOptions): Shape {
  enableLifting();
  return buildTriangleMesh(options);
}

/**
 * Terrain from a grid of up to 20 million heights, centred on X and Z and facing +Y, for static and kinematic bodies.
 * The heights are copied.
 */
export function heightfield(options: HeightfieldOptions): Shape {
  enableLifting();
  return buildHeightfield(options);
}
