import { PhysicsError, World } from 'ballast-physics';
import { collidersFromObject, createBodyFromObject } from 'ballast-physics/three';
import {
  BackSide,
  BatchedMesh,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  DoubleSide,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Raycaster,
  SphereGeometry,
  Vector3,
} from 'three';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { cornersOf, nest, SCALINGS, scramble } from './helpers';

/** Rays must meet the colliders where three.js says that they meet the meshes. */
function expectSameSurface(object, options, random) {
  const world = new World();
  createBodyFromObject(world, object, { type: 'static', ...options });
  const centre = object.getWorldPosition(new Vector3());
  const targets = [...world.colliders].map((collider) => collider.getPosition(new Vector3()));
  let hits = 0;
  for (let i = 0; i < 60; i++) {
    const origin = new Vector3(...random.direction()).multiplyScalar(200).add(centre);
    const direction = new Vector3(...random.vector(0.3)).add(random.pick(targets)).sub(origin).normalize();
    const [expected] = new Raycaster(origin, direction).intersectObject(object);
    const hit = world.raycast(origin, direction);
    expect(hit === null).toBe(expected === undefined);
    if (!hit) continue;
    expect(hit.distance).toBeCloseTo(expected.distance, 3);
    hits++;
  }
  expect(hits).toBeGreaterThan(10);
  world.dispose();
}

const volumeOf = (object, fit) => collidersFromObject(object, { fit })[0].shape.volume;

describe.each(SCALINGS)('under nested transforms with scale %s', (scaling) => {
  test.each([{ fit: 'mesh' }, { fit: 'hull' }, { fit: 'mesh', merge: true }])(
    '%o lies where the model is drawn',
    (options) => {
      for (let seed = 0; seed < 4; seed++) {
        const random = new Random(seed);
        const model = nest(scramble(new Mesh(new IcosahedronGeometry(1.5)), random, scaling), random, scaling);
        const crates = scramble(new InstancedMesh(new BoxGeometry(1, 2, 3), undefined, 3), random, scaling);
        for (let i = 0; i < crates.count; i++) {
          const instance = scramble(new Group(), random, scaling);
          instance.updateMatrix();
          crates.setMatrixAt(i, instance.matrix);
        }
        model.add(crates, scramble(new Mesh(new BoxGeometry(2, 1, 1).translate(0.2, 0, 0)), random, scaling));
        expectSameSurface(model, options, random);
      }
    },
  );

  test.each(['box', 'sphere', 'capsule', 'cylinder'])('a fitted %s holds every vertex, and touches one', (fit) => {
    const random = new Random(7);
    const mesh = nest(
      scramble(new Mesh(new IcosahedronGeometry(1).translate(3, 1, 0)), random, scaling),
      random,
      scaling,
    );
    const world = new World();
    createBodyFromObject(world, mesh, { fit });
    const corners = cornersOf(mesh.geometry, mesh.matrixWorld);
    for (const corner of corners) expect(world.closestPoint(corner).distance).toBeLessThan(1e-5);
    const centre = [...world.colliders][0].getPosition(new Vector3());
    const justBeyond = corners.map((corner) => corner.sub(centre).multiplyScalar(1.01).add(centre));
    expect(justBeyond.some((point) => world.closestPoint(point).distance > 1e-4)).toBe(true);
    world.dispose();
  });
});

test('a primitive fitted to its own geometry has that size, along whichever axis it lies', () => {
  const stretched = new Mesh(new BoxGeometry(1, 2, 3));
  stretched.scale.set(2, -1, 1);
  expect(volumeOf(stretched, 'box')).toBeCloseTo(12, 5);
  expect(volumeOf(new Mesh(new SphereGeometry(2)), 'sphere')).toBeCloseTo((32 * Math.PI) / 3, 4);
  expect(volumeOf(new Mesh(new CylinderGeometry(2, 2, 0.5).rotateX(Math.PI / 2)), 'cylinder')).toBeCloseTo(
    2 * Math.PI,
    4,
  );
  expect(volumeOf(new Mesh(new CapsuleGeometry(1, 3).rotateZ(Math.PI / 2)), 'capsule')).toBeCloseTo(
    (13 * Math.PI) / 3,
    2,
  );
  expect(volumeOf(new Mesh(new PlaneGeometry(10, 10)), 'box')).toBeCloseTo(0.1, 6);
});

test('interleaved, quantised and morphed vertices are read as they are drawn', () => {
  const source = new BoxGeometry(2, 2, 2);
  const packed = new Int16Array(5 * source.attributes.position.count);
  source.attributes.position.array.forEach((x, i) => {
    packed[5 * Math.floor(i / 3) + 2 + (i % 3)] = 32767 * x;
  });
  const geometry = new BufferGeometry().setIndex(source.index);
  geometry.setAttribute('position', new InterleavedBufferAttribute(new InterleavedBuffer(packed, 5), 3, 2, true));
  expect(volumeOf(new Mesh(geometry), 'hull')).toBeCloseTo(8, 5);

  source.morphAttributes.position = [
    new BufferAttribute(
      source.attributes.position.array.map((x) => 3 * x),
      3,
    ),
  ];
  const morphed = new Mesh(source);
  morphed.morphTargetInfluences = [0.5];
  const volumes = collidersFromObject(new Group().add(morphed, new Mesh(source)), { fit: 'hull' }).map(
    ({ shape }) => shape.volume,
  );
  expect(volumes).toEqual([expect.closeTo(64, 5), expect.closeTo(8, 5)]);
});

test('instances of one size share a shape, and those scaled to nothing are left out', () => {
  const random = new Random(1);
  const mesh = new InstancedMesh(new IcosahedronGeometry(1), undefined, 40);
  for (let i = 0; i < mesh.count; i++) {
    const instance = scramble(new Group(), random, 'none');
    instance.scale.setScalar([0, 1, 1, 2][i % 4]).y *= 3;
    instance.updateMatrix();
    mesh.setMatrixAt(i, instance.matrix);
  }
  const colliders = collidersFromObject(mesh, { fit: 'hull' });
  expect(colliders).toHaveLength(30);
  expect(new Set(colliders.map(({ shape }) => shape)).size).toBe(2);
});

test('a BatchedMesh gives a collider for each instance that it still has', () => {
  const batch = new BatchedMesh(8, 100, 200);
  const geometries = [1, 2].map((side) => batch.addGeometry(new BoxGeometry(side, side, side)));
  for (let i = 0; i < 4; i++)
    batch.setMatrixAt(batch.addInstance(geometries[i % 2]), new Matrix4().setPosition(5 * i, 0, 0));
  batch.deleteInstance(1);
  const found = collidersFromObject(batch, { fit: 'box' }).map(({ shape, position }) => [shape.volume, position[0]]);
  expect(found).toEqual([
    [1, 0],
    [1, 10],
    [8, 15],
  ]);
});

test('a mesh is solid on the sides that its material draws', () => {
  const hitsFrom = (side, options = {}) => {
    const world = new World();
    const wall = new Mesh(new PlaneGeometry(4, 4), new MeshBasicMaterial({ side }));
    createBodyFromObject(world, wall, { type: 'static', ...options });
    return [1, -1].map((z) => world.raycast([0.1, 0.2, z], [0, 0, -z]) !== null);
  };
  expect(hitsFrom(0)).toEqual([true, false]);
  expect(hitsFrom(BackSide)).toEqual([false, true]);
  expect(hitsFrom(DoubleSide)).toEqual([true, true]);
  expect(hitsFrom(DoubleSide, { doubleSided: false })).toEqual([true, false]);
});

test('options reach the body and its colliders, and a function chooses the fit of each mesh', () => {
  const [ball, crate, flag] = [new SphereGeometry(), new BoxGeometry(), new PlaneGeometry()].map(
    (geometry) => new Mesh(geometry),
  );
  const model = new Group().add(ball, crate, flag);
  const fit = (mesh) => (mesh === flag ? null : mesh === ball ? 'sphere' : 'box');
  const body = createBodyFromObject(new World(), model, { fit, mass: 7, layer: 3 });
  expect(body.mass).toBeCloseTo(7, 5);
  expect(body.userData).toBe(model);
  expect(body.colliders.map(({ shape, layer, userData }) => [shape.type, layer, userData.id])).toEqual([
    ['sphere', 3, ball.id],
    ['box', 3, crate.id],
  ]);
});

test('bad input names its cause, and creates nothing', () => {
  const world = new World();
  const line = Object.assign(new Mesh(new PlaneGeometry(1, 0)), { name: 'wire' });
  const crate = new Mesh(new BoxGeometry());
  const squashed = crate.clone();
  squashed.scale.y = 0;
  for (const [object, options, message] of [
    [{ scene: crate }, {}, /pass its scene/],
    [new Group(), {}, /no triangles/],
    [line, {}, /hull to Mesh 'wire'/],
    [squashed, {}, /scale of 0/],
    [crate, { fit: 'convex' }, /fit must be one of .*'convex'/],
    [crate, { position: [1, 2, 3] }, /'position' is taken from the object/],
    [crate, { mas: 3 }, /mass/],
  ]) {
    expect(() => createBodyFromObject(world, object, options)).toThrow(PhysicsError);
    expect(() => createBodyFromObject(world, object, options)).toThrow(message);
  }
  expect([...world.bodies]).toEqual([]);
});

test('a model can be a hollow that touches nothing', () => {
  const body = createBodyFromObject(new World(), new Mesh(new BoxGeometry()), { isSolid: false });
  expect(body.colliders[0].isSolid).toBe(false);
});
