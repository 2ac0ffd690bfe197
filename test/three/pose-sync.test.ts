import { box, PhysicsError, World } from 'ballast-physics';
import { createBodyFromObject, PoseSync } from 'ballast-physics/three';
import { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { cornersOf, nest, SCALINGS, scramble } from './helpers';

const geometry = new BoxGeometry(1, 2, 3);
const shape = box({ size: [1, 2, 3] });

function instanceMatrix(mesh, index) {
  const matrix = new Matrix4();
  if (index !== undefined) mesh.getMatrixAt(index, matrix);
  return matrix;
}

/** Where the renderer would draw the corners of a mesh, or of one of its instances. */
function drawn(mesh, index?) {
  let root = mesh;
  while (root.parent) root = root.parent;
  root.updateMatrixWorld();
  const instance = instanceMatrix(mesh, index);
  return cornersOf(geometry, instance.premultiply(mesh.matrixWorld));
}

function teleport(body, random) {
  body.setPosition(random.vector(10));
  body.setRotation(random.rotation());
}

function expectCarried(body, localCorners, corners) {
  corners.forEach((corner, i) => {
    expect(corner.distanceTo(body.getWorldPoint(localCorners[i], new Vector3()))).toBeLessThan(1e-4);
  });
}

describe.each(SCALINGS)('under a moving parent with scale %s', (scaling) => {
  test('a mesh stays on the body that was made from it', () => {
    for (let seed = 0; seed < 8; seed++) {
      const random = new Random(seed);
      const world = new World();
      const mesh = nest(scramble(new Mesh(geometry), random, scaling), random, scaling);
      const body = createBodyFromObject(world, mesh);
      const local = drawn(mesh).map((corner) => body.getLocalPoint(corner));
      const sync = new PoseSync();
      sync.add(body, mesh);
      for (let round = 0; round < 3; round++) {
        sync.update();
        expectCarried(body, local, drawn(mesh));
        teleport(body, random);
        mesh.parent.parent.position.fromArray(random.vector(5));
        mesh.parent.parent.quaternion.fromArray(random.rotation());
      }
      if (scaling === 'none' || scaling === 'even') expect(mesh.matrixAutoUpdate).toBe(true);
      world.dispose();
    }
  });

  test('an instance moves rigidly with its body', () => {
    const random = new Random(3);
    const mesh = nest(new InstancedMesh(geometry, undefined, 2), random, scaling);
    const body = new World().createBody({ shape });
    const sync = new PoseSync();
    const diagonal = (corners) => corners[0].distanceTo(corners[7]);
    const size = diagonal(drawn(mesh, 1));
    sync.addInstance(body, mesh, 1);
    sync.update();
    const local = drawn(mesh, 1);
    expect(diagonal(local)).toBeCloseTo(size, 4);
    teleport(body, random);
    sync.update();
    expectCarried(body, local, drawn(mesh, 1));
    mesh.parent.quaternion.fromArray(random.rotation());
    sync.update();
    expectCarried(body, local, drawn(mesh, 1));
    expect(instanceMatrix(mesh, 0)).toEqual(new Matrix4());
  });
});

test("a mirrored mesh takes its body's rotation, and its scale stays the user's", () => {
  const random = new Random(1);
  const body = new World().createBody({ shape, rotation: random.rotation() });
  const mesh = new Mesh(geometry);
  mesh.scale.set(1, -2, 1);
  const sync = new PoseSync();
  sync.add(body, mesh);
  mesh.scale.x = 5;
  sync.update();
  expect(mesh.quaternion.angleTo(body.getRotation(new Quaternion()).normalize())).toBeLessThan(1e-3);
  expect(mesh.scale.toArray()).toEqual([5, -2, 1]);
});

test('a child and its ancestor follow different bodies, in whichever order they were added', () => {
  const random = new Random(2);
  const world = new World();
  const [child, ancestor] = [new Mesh(geometry), new Mesh(geometry)];
  ancestor.add(scramble(new Group(), random, 'none').add(child));
  const sync = new PoseSync();
  const bodies = [child, ancestor].map((mesh) => {
    const body = world.createBody({ shape, position: random.vector(9), rotation: random.rotation() });
    sync.add(body, mesh);
    return body;
  });
  sync.update();
  const local = cornersOf(geometry, new Matrix4());
  expectCarried(bodies[0], local, drawn(child));
  expectCarried(bodies[1], local, drawn(ancestor));
});

test('a mesh is drawn between steps, at its offset', () => {
  const world = new World({ gravity: [0, 0, 0] });
  const body = world.createBody({ shape, linearVelocity: [60, 0, 0], rotation: [0, 0, 1, 0] });
  const mesh = new Mesh(geometry);
  const sync = new PoseSync();
  sync.add(body, mesh, { position: { x: 0, y: 2, z: 0 } });
  world.advance(1.25 / 60);
  sync.update();
  expect(mesh.position.distanceTo(new Vector3(0.25, -2, 0))).toBeLessThan(1e-5);
});

test('instances are sent again, with fresh bounds, only when one has moved', () => {
  const body = new World().createBody({ shape });
  const mesh = new InstancedMesh(geometry, undefined, 1);
  const sync = new PoseSync();
  sync.addInstance(body, mesh, 0);
  sync.update();
  mesh.computeBoundingSphere();
  const { version } = mesh.instanceMatrix;
  sync.update();
  expect(mesh.instanceMatrix.version).toBe(version);
  body.setPosition([50, 0, 0]);
  sync.update();
  expect(mesh.instanceMatrix.version).toBe(version + 1);
  expect(mesh.boundingSphere).toBeNull();
});

test('an object stays where it is once it, or its body, is removed', () => {
  const world = new World();
  const sync = new PoseSync();
  const meshes = [new Mesh(geometry), new Mesh(geometry)];
  const bodies = meshes.map((mesh) => {
    const body = world.createBody({ shape, position: [1, 0, 0] });
    sync.add(body, mesh);
    return body;
  });
  sync.update();
  for (const body of bodies) body.setPosition([2, 0, 0]);
  bodies[0].remove();
  sync.remove(meshes[1]);
  sync.update();
  expect(meshes.map(({ position }) => position.x)).toEqual([1, 1]);
});

test('bad input names its cause', () => {
  const body = new World().createBody({ shape });
  const sync = new PoseSync();
  const [mesh, instances] = [new Mesh(geometry), new InstancedMesh(geometry, undefined, 2)];
  expect(() => sync.add(mesh, mesh)).toThrow(/must be a body or a character/);
  expect(() => sync.add(body, mesh, { position: [0, Number.NaN, 0] })).toThrow(/offset position/);
  expect(() => sync.add(body, mesh, { quaternion: [0, 0, 0, 1] })).toThrow(/no option 'quaternion'/);
  expect(() => sync.addInstance(body, mesh, 0)).toThrow(/InstancedMesh/);
  expect(() => sync.addInstance(body, instances, 2)).toThrow(/from 0 to 1/);
  body.remove();
  expect(() => sync.add(body, mesh)).toThrow(PhysicsError);
});

describe.each(SCALINGS)('among parents with scale %s', (scaling) => {
  test('a mesh stays on its body, at its size, through every attach and add', () => {
    for (let seed = 0; seed < 12; seed++) {
      const random = new Random(seed);
      const scene = new Group();
      const parents = [scene, new Group(), ...[0, 1].map(() => scramble(new Group(), random, scaling))];
      const mesh = scramble(new Mesh(geometry), random, 'mirrored');
      if ('pivot' in mesh && seed % 3 === 0) mesh.pivot = new Vector3(...random.vector(1));
      scene.add(mesh, ...parents.slice(1));
      const world = new World();
      const body = createBodyFromObject(world, mesh);
      const local = drawn(mesh).map((corner) => body.getLocalPoint(corner));
      const sync = new PoseSync();
      sync.add(body, mesh);
      for (let round = 0; round < 8; round++) {
        for (let i = random.pick([1, 1, 2]); i > 0; i--) random.pick(parents)[random.pick(['attach', 'add'])](mesh);
        parents[2].quaternion.fromArray(random.rotation());
        teleport(body, random);
        sync.update();
        expectCarried(body, local, drawn(mesh));
      }
      world.dispose();
    }
  });

  test.each(['object', 'body'])('removing the %s hands the object back to its position and scale', (removed) => {
    const random = new Random(5);
    const mesh = nest(scramble(new Mesh(geometry), random, scaling), random, scaling);
    const scale = mesh.scale.clone();
    const body = createBodyFromObject(new World(), mesh);
    const sync = new PoseSync();
    for (let round = 0; round < 2; round++) {
      sync.add(body, mesh);
      teleport(body, random);
      sync.update();
    }
    const place = body.getPosition(new Vector3());
    if (removed === 'body') body.remove();
    else sync.remove(mesh);
    sync.update();
    expect(mesh.getWorldPosition(new Vector3()).distanceTo(place)).toBeLessThan(1e-9);
    expect(mesh.scale).toEqual(scale);
    expect(Object.hasOwn(mesh, 'applyMatrix4')).toBe(false);
    mesh.position.set(0, 0, 0);
    expect(mesh.getWorldPosition(new Vector3())).toEqual(mesh.parent.getWorldPosition(new Vector3()));
  });
});

test('a scale that is set just before or after a change of parent counts', () => {
  const body = new World().createBody({ shape });
  const [scene, large] = [new Group(), new Group()];
  large.scale.setScalar(4);
  const sync = new PoseSync();
  const mesh = new Mesh(geometry);
  sync.add(body, mesh);
  const steps = [
    () => [mesh.scale.multiplyScalar(2), mesh.updateMatrixWorld(), scene.add(mesh)],
    () => [large.attach(mesh), mesh.scale.multiplyScalar(2)],
    () => [mesh.scale.multiplyScalar(2), scene.add(mesh)],
  ];
  const widths = steps.map((step) => {
    step();
    sync.update();
    return 2 * drawn(mesh)[0].x;
  });
  expect(widths).toEqual([2, 4, 8]);
});

test('an object whose matrices are managed by hand follows too, and stays so', () => {
  const body = new World().createBody({ shape, position: [3, 0, 0] });
  const mesh = Object.assign(new Mesh(geometry), { matrixAutoUpdate: false, matrixWorldAutoUpdate: false });
  const sync = new PoseSync();
  sync.add(body, mesh);
  sync.update();
  sync.remove(mesh);
  expect([drawn(mesh)[0].x, mesh.matrixAutoUpdate]).toEqual([3.5, false]);
});
