import { describe, expect, it } from 'vitest';
import { box } from '../../../src/collision/shapes/box';
import { capsule } from '../../../src/collision/shapes/capsule';
import { convexHull } from '../../../src/collision/shapes/convex-hull';
import { cylinder } from '../../../src/collision/shapes/cylinder';
import { plane } from '../../../src/collision/shapes/plane';
import { Quat } from '../../../src/math/quat';
import { heightfield } from '../../../src/world/surfaces';
import { areaOf, at, contactsOf, ORIGIN, turn, X, Y, Z } from './contacts';

const SIDES = 255;
const rim = Array.from({ length: SIDES }, (_, i) => (2 * Math.PI * i) / SIDES).map((a) => [
  Math.cos(a),
  0,
  Math.sin(a),
]);
const spire = convexHull({ points: [...rim, [0, 1, 0]] });

describe('a face with as many corners as a hull may have', () => {
  it('is kept whole', () => {
    const { faceStarts } = spire.polytope;
    expect(Math.max(...faceStarts.slice(1).map((end, face) => end - faceStarts[face]))).toBe(SIDES);
  });

  it.each([
    ['a plane', plane(), ORIGIN],
    ['a box that cuts four arcs off it', box({ size: [1.8, 1, 1.8] }), at(0, -0.5, 0)],
    ['a disc that crosses every side', cylinder({ radius: 0.99985, height: 1 }), at(0, -0.5, 0)],
    [
      'its twin, turned half a side',
      spire,
      at(0, 0, 0, new Quat().multiply(turn(Y, Math.PI / SIDES), turn(X, Math.PI))),
    ],
    ['a heightfield', heightfield({ heights: new Float32Array(100), columns: 10, rows: 10, cellSize: 0.4 }), ORIGIN],
  ])('stands on %s by a wide square', (_, floor, pose) => {
    const { points, manifolds } = contactsOf(floor, pose, spire, at(0, -0.001, 0));
    expect(manifolds).toHaveLength(1);
    expect(manifolds[0].normal.y).toBeCloseTo(1, 9);
    for (const { separation } of points) expect(separation).toBeCloseTo(-0.001, 9);
    expect(areaOf(points)).toBeGreaterThan(1.8);
  });

  it('bears a capsule that overhangs it at both ends', () => {
    const rod = capsule({ radius: 0.1, height: 5 });
    const { points } = contactsOf(spire, at(0, 0, 0, turn(X, Math.PI)), rod, at(0, 0.1, 0, turn(Z, Math.PI / 2)));
    const places = points.map(({ position }) => position.x);
    expect(Math.min(...places)).toBeCloseTo(-1, 2);
    expect(Math.max(...places)).toBeCloseTo(1, 2);
  });
});
