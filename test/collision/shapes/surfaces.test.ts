import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { scaled } from '../../../src/collision/shapes/scaled';
import { Triangle } from '../../../src/collision/shapes/triangle';
import { triangulate } from '../../../src/collision/shapes/triangulate';
import { Bounds } from '../../../src/math/bounds';
import { Vec3 } from '../../../src/math/vec3';
import { heightfield, triangleMesh } from '../../../src/world/surfaces';
import {
  allTriangles,
  findAll,
  gridAsMesh,
  randomGrid,
  randomSoup,
  shoot,
  vec,
  xyz,
} from '../../support/shape-samples';

const random = new Random(8);
const grid = randomGrid(random, { holes: 0.03 });
const boundsOf = ({ a, b, c }) => new Bounds().includePoint(a).includePoint(b).includePoint(c);
const randomBox = () => new Bounds().setCentered(vec(random.vector(7)), vec(random.vector(2).map(Math.abs)));

/** How far `box` moves before it meets `target`. */
function arrival(box, direction, target) {
  let [enter, exit] = [0, Infinity];
  for (const axis of 'xyz') {
    const times = [target.min[axis] - box.max[axis], target.max[axis] - box.min[axis]].map(
      (gap) => gap / direction[axis],
    );
    enter = Math.max(enter, Math.min(...times));
    exit = Math.min(exit, Math.max(...times));
  }
  return enter <= exit ? enter : Infinity;
}

/** The triangles that a moving box may meet, found as casts find them. */
function* walkOver(surface, bounds, direction, distance) {
  const walk = surface.borrowWalk();
  walk.reach = distance;
  walk.start(bounds, direction);
  while (walk.advance()) {
    for (const index of walk.triangles.slice(walk.first, walk.end)) {
      if (walk.meets(surface.getCorners(index, new Triangle()))) yield index;
    }
  }
  surface.returnWalk(walk);
}

describe.each([
  ['a mesh', triangleMesh(randomSoup(random, 400))],
  ['a heightfield', heightfield(grid)],
  ['a mirrored heightfield', scaled(heightfield(grid), [-1.3, -0.5, -0.6])],
])('%s', (_, surface) => {
  const all = allTriangles(surface).map((triangle) => ({ index: triangle.sourceIndex, bounds: boundsOf(triangle) }));

  test('finds exactly the triangles whose bounds overlap a box', () => {
    expect(all.length).toBeGreaterThan(399);
    for (let i = 0; i < 200; i++) {
      const box = randomBox();
      expect(findAll(surface, box)).toEqual(all.filter(({ bounds }) => bounds.overlaps(box)).map(({ index }) => index));
    }
  });

  test('visits once each triangle that a moving box meets, and none far from it', () => {
    for (let i = 0; i < 200; i++) {
      const box = randomBox();
      const direction = vec(
        i % 3
          ? random.direction()
          : random.pick([
              [0, -1, 0],
              [1, 0, 0],
              [0, 0, -1],
            ]),
      );
      const distance = random.pick([0, 1, 5, Infinity]);
      const visited = [...walkOver(surface, box, direction, distance)];
      const met = (moving) =>
        all
          .filter(({ bounds }) => arrival(moving, direction, bounds) <= Math.min(distance, 1e9))
          .map(({ index }) => index);
      const near = new Set(met(new Bounds().copy(box).inflate(1e-3)));
      expect(visited.filter((index) => !near.delete(index))).toEqual([]);
      expect(met(box).filter((index) => !visited.includes(index))).toEqual([]);
    }
  });

  test('a walk is not disturbed by other searches along the way', () => {
    const down = new Vec3(0, -1, 0);
    let visits = 0;
    for (const _ of walkOver(surface, surface.bounds, down, 1)) {
      shoot(surface, vec(random.vector(3)), down);
      visits++;
    }
    expect(visits).toBe(all.length);
  });
});

describe('heightfield', () => {
  const summary = (surface) =>
    allTriangles(surface).map((t) => [
      t.sourceIndex,
      [t.a, t.b, t.c].flatMap(xyz).map((x) => Math.round(x * 1e8) + 0),
      t.frontRidges,
      t.backRidges,
    ]);

  test.each([[[1, 1, 1]], [[-2, 1, 1]], [[1, -3, 0.5]], [[-1, 1, -1]]])(
    'has the triangles and ridges of the same mesh at scale %j',
    (scale) => {
      expect(summary(scaled(heightfield(grid), scale))).toEqual(summary(scaled(triangleMesh(gridAsMesh(grid)), scale)));
    },
  );

  test('is drawn without its holes', () => {
    const drawn = ({ vertices, indices }) =>
      [...indices].map((index) => [...vertices.subarray(3 * index, 3 * index + 3)]);
    expect(drawn(triangulate(heightfield(grid)))).toEqual(drawn(triangulate(triangleMesh(gridAsMesh(grid)))));
  });

  test('may have oblong cells, or be all holes', () => {
    const { bounds } = heightfield({ heights: [0, 1, 2, 3, 4, 5], columns: 3, rows: 2, cellSize: [2, 5] });
    expect([xyz(bounds.min), xyz(bounds.max)]).toEqual([
      [-2, 0, -2.5],
      [2, 5, 2.5],
    ]);
    const empty = heightfield({ heights: new Float32Array(4).fill(Number.NaN), columns: 2, rows: 2, cellSize: 1 });
    expect(findAll(empty)).toEqual([]);
    expect(shoot(empty, vec([0, 1, 0]), vec([0, -1, 0]))).toBeNull();
  });

  test('says what is wrong with its input', () => {
    expect(() => heightfield({ ...grid, columns: 20 })).toThrow(/count samples/);
    expect(() => heightfield({ ...grid, rows: 1 })).toThrow(/heightfield rows/);
    expect(() => heightfield({ ...grid, cellSize: undefined })).toThrow(/cellSize/);
    expect(() => heightfield({ ...grid, heights: grid.heights.with(23, Infinity) })).toThrow(/row 1, column 2/);
    expect(() => heightfield({ ...grid, columns: 1e4, rows: 1e4 })).toThrow(expect.objectContaining({ code: 'limit' }));
  });
});
