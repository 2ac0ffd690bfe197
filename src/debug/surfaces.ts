/**
 * Draws meshes and heightfields within a budget of triangles, since one of them may have tens of millions.
 *
 * If they all fit, each is drawn whole. Otherwise most of the budget is shared out evenly, so that small surfaces are still
 * whole and large ones are thinned. The rest goes to the true triangles of the thinned ones that are nearest to a point
 * of interest, which a best-first search of their trees finds.
 */

import type { TriangleSurface } from '../collision/shapes/surface/triangle-surface';
import { Triangle } from '../collision/shapes/triangle';
import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import type { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';
import { MinHeap } from './min-heap';
import type { Pen } from './pen';
import { getSurfaceOutline } from './surface-outline';

export interface PlacedSurface {
  surface: TriangleSurface;
  pose: Pose;
  color: number;
}

/** The share of the budget that goes to the nearest triangles. They are found anew in every call, so each costs more. */
const NEAR_SHARE = 0.25;

export function drawSurfaces(pen: Pen, surfaces: PlacedSurface[], budget: number, focus: Vec3): void {
  const counts = surfaces.map(({ surface }) => surface.triangleCount).sort((a, b) => a - b);
  const allFit = counts.reduce((sum, count) => sum + count, 0) <= budget;
  const most = allFit ? Infinity : findEvenShare(counts, (1 - NEAR_SHARE) * budget);
  for (const { surface, pose, color } of surfaces) {
    pen.color = color;
    pen.outline(getSurfaceOutline(surface, most), pose);
  }
  const thinned = surfaces.filter(({ surface }) => surface.triangleCount > most);
  drawNearest(pen, thinned, NEAR_SHARE * budget, focus);
}

/** The cap on each of `counts`, which rise, at which they add up to `total`. */
function findEvenShare(counts: number[], total: number): number {
  let left = total;
  for (const [i, count] of counts.entries()) {
    const share = left / (counts.length - i);
    if (count > share) return share;
    left -= count;
  }
  return Infinity;
}

function drawNearest(pen: Pen, surfaces: PlacedSurface[], budget: number, focus: Vec3): void {
  const localFoci = surfaces.map(({ pose }) => pose.toLocal(focus, new Vec3()));
  const waiting = new MinHeap<{ owner: number; node: number }>();
  const bounds = new Bounds();
  const enqueue = (owner: number, node: number) => {
    if (!surfaces[owner].surface.getTree().getBounds(node, bounds)) return;
    waiting.push(distanceSquared(bounds, localFoci[owner]), { owner, node });
  };
  for (const [owner, { surface }] of surfaces.entries()) enqueue(owner, surface.getTree().root);

  const children = new IntList();
  const triangle = new Triangle();
  let left = budget;
  for (let next = waiting.pop(); next && left >= 1; next = waiting.pop()) {
    const { surface, pose, color } = surfaces[next.owner];
    surface.getTree().split(next.node, children.clear());
    pen.color = color;
    for (let i = 0; i < children.count && left >= 1; i++) {
      const child = children.items[i];
      if (child >= 0) enqueue(next.owner, child);
      else {
        const { a, b, c } = surface.getCorners(~child, triangle);
        pen.line(pose.toWorld(a, a), pose.toWorld(b, b));
        pen.line(b, pose.toWorld(c, c));
        pen.line(c, a);
        left--;
      }
    }
  }
}

function distanceSquared({ min, max }: Bounds, point: Vec3): number {
  const x = Math.max(min.x - point.x, 0, point.x - max.x);
  const y = Math.max(min.y - point.y, 0, point.y - max.y);
  const z = Math.max(min.z - point.z, 0, point.z - max.z);
  return x * x + y * y + z * z;
}
