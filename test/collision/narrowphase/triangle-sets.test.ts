import { describe, expect, it } from 'vitest';
import { collide } from '../../../src/collision/narrowphase/collide';
import { ContactPatches, SurfaceMemo } from '../../../src/collision/narrowphase/manifold';
import { box } from '../../../src/collision/shapes/box';
import { capsule } from '../../../src/collision/shapes/capsule';
import { sphere } from '../../../src/collision/shapes/sphere';
import { heightfield, triangleMesh } from '../../../src/world/surfaces';
import { gridAsMesh } from '../../support/shape-samples';
import { at, ORIGIN, turn, Z } from './contacts';

function grid(side, cellSize, phase) {
  const heights = Array.from({ length: side * side }, (_, i) => 0.1 * Math.sin(phase + 1.7 * i));
  return { heights, columns: side, rows: side, cellSize };
}

function answer(surface, shape, pose, memo) {
  const patches = Object.assign(new ContactPatches(), { memo });
  collide(surface, ORIGIN, shape, pose, patches);
  const manifolds = patches.manifolds.slice(0, patches.count).map(({ normal, pointCount, points, features }) => ({
    normal: { ...normal },
    points: [...points.slice(0, 3 * pointCount)],
    features: [...features.slice(0, pointCount)],
  }));
  return { gap: patches.gap, manifolds };
}

describe('the triangles kept for a pair', () => {
  it('give the same bits as a fresh search, as shapes travel, jump, and take over the name of another pair', () => {
    const surfaces = [heightfield(grid(41, 0.25, 0)), triangleMesh(gridAsMesh(grid(41, 0.25, 1)))];
    const shapes = [sphere({ radius: 0.3 }), capsule({ radius: 0.2, height: 1 }), box({ size: [0.9, 0.5, 0.7] })];
    const memo = new SurfaceMemo();
    let touching = 0;
    for (let step = 0; step < 240; step++) {
      for (const [i, shape] of shapes.entries()) {
        const surface = surfaces[Math.floor(step / 70 + i) % 2];
        const pose = at(((0.04 * step) % 4) - 2, 0.4 + 0.2 * Math.sin(step / 9), i - step / 200, turn(Z, step / 10));
        memo.pair = (i + Math.floor(step / 50)) % 3;
        const kept = answer(surface, shape, pose, memo);
        expect(kept).toEqual(answer(surface, shape, pose, new SurfaceMemo()));
        if (kept.manifolds.length > 0) touching++;
      }
    }
    expect(touching).toBeGreaterThan(200);
  });

  it('are forgotten before they take more than 32 MiB, and found again', () => {
    const surface = heightfield(grid(41, 0.08, 0));
    const ball = sphere({ radius: 0.5 });
    const memo = new SurfaceMemo();
    const expected = answer(surface, ball, at(0, 0.58, 0), memo);
    expect(expected.manifolds).not.toEqual([]);
    for (const pair of [...Array(400).keys(), 0]) {
      memo.pair = pair;
      expect(answer(surface, ball, at(0, 0.58, 0), memo)).toEqual(expected);
    }
    expect(memo.sets.words.byteLength).toBe(32 << 20);
  });
});
