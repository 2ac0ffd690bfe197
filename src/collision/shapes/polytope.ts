/** A convex polyhedron as flat arrays. Coplanar triangles are merged, so a face is any convex polygon. */
export interface PolytopeData {
  readonly vertexCount: number;
  /** x, y, z for each vertex. */
  readonly vertices: Float64Array;
  readonly faceCount: number;
  /** x, y, z, d for each face: its outward unit normal n, and the d for which n · point = d on the face. */
  readonly planes: Float64Array;
  /** Face f has the vertices `faceVertices[faceStarts[f]]` up to, but not including, `faceStarts[f + 1]`. */
  readonly faceStarts: Uint16Array;
  /** Counter-clockwise, seen from outside. */
  readonly faceVertices: Uint16Array;
  readonly edgeCount: number;
  /** tail, head, left, right for each edge: the face `left` runs from tail to head, the face `right` runs back. */
  readonly edges: Uint16Array;
}

/** The same, with two tables of lists that follow from it. List i runs from `table[i]` up to `table[i + 1]`. */
export interface Polytope extends PolytopeData {
  /** For each vertex, the faces around it. */
  readonly vertexFaces: Uint16Array;
  /** For each face, the other vertices that lie only a little below its plane. */
  readonly shoulders: Uint16Array;
}
