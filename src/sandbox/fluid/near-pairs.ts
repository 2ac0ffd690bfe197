import { Bounds } from '../../math/bounds';
import { Vec3 } from '../../math/vec3';

const extent = new Bounds();
const vector = new Vec3();

/** Visits the pairs whose bounds overlap, by sweep and prune along the longest side. It sorts the list. */
export function forEachPair<T extends { bounds: Bounds }>(parts: T[], visit: (a: T, b: T) => void): void {
  extent.clear();
  for (const { bounds } of parts) extent.includePoint(bounds.min);
  const { x, y, z } = vector.sub(extent.max, extent.min);
  const axis = x >= y && x >= z ? 'x' : y >= z ? 'y' : 'z';
  parts.sort((a, b) => a.bounds.min[axis] - b.bounds.min[axis]);
  const starts = parts.map(({ bounds }) => bounds.min[axis]);
  for (let i = 0; i < parts.length; i++) {
    const { bounds } = parts[i];
    const end = bounds.max[axis];
    for (let j = i + 1; j < parts.length && starts[j] <= end; j++) {
      if (bounds.overlaps(parts[j].bounds)) visit(parts[i], parts[j]);
    }
  }
}
