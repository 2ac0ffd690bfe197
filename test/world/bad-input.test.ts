import { defineLayers, plane, triangleMesh, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { cube, expectRefusal, run, withFloor } from '../support/worlds';

const mesh = triangleMesh({ vertices: [0, 0, 0, 0, 0, 1, 1, 0, 0] });

function scene() {
  const { world, floor } = withFloor();
  const body = world.createBody({ shape: cube(), position: [0, 0.5, 0] });
  run(world, 1);
  return { world, floor, body, collider: body.colliders[0] };
}

test.each([
  [{ postion: [0, 0, 0] }, /no option 'postion'. Did you mean 'position'/],
  [{ position: [0, NaN, 0] }, /position must be three finite numbers.*\[0, NaN, 0\]/],
  [{ position: [1e10, 0, 0] }, /position must be within/],
  [{ rotation: [0, 1, 0] }, /rotation must be a quaternion.*Euler/],
  [{ type: 'fixed' }, /type must be one of/],
  [{ mass: 0 }, /mass must be from.*'static'/],
  [{ mass: 1, density: 1 }, /mass or density/],
  [{ linearDamping: -1 }, /linearDamping must be 0 or more, but it is -1/],
  [{ lockRotation: [1, 0, 1] }, /lockRotation must be three booleans/],
  [{ inertia: [1, 0, 1] }, /inertia.*lockRotation/],
  [{ layer: 32 }, /layer must be a whole number from 0 to 31/],
  [{ includeLayers: [1, 40] }, /includeLayers\[1\]/],
  [{ material: { restitution: 1 } }, /material has no option 'restitution'.*bounciness/],
  [{ material: { bounciness: 2 } }, /material.bounciness must be/],
  [{ shape: 'box' }, /shape must be a shape/],
  [{ shape: mesh }, /dynamic body cannot have a triangleMesh.*convexHull.*kinematic/],
  [{ shape: plane() }, /dynamic body cannot have a plane/],
  [{ colliders: [{ shape: cube() }, {}] }, /colliders\[1\].shape must be a shape/],
  [{ colliders: [], layer: 1, shape: undefined }, /layer belongs to a collider/],
  [{ type: 'static', linearVelocity: [1, 0, 0] }, /linearVelocity must be zero for a static body/],
])('createBody and set refuse %o', (options, message) => {
  const { world, body } = scene();
  expectRefusal(world, () => world.createBody({ gravityScale: 2, shape: cube(), ...options }), message);
  expectRefusal(world, () => body.set({ gravityScale: 2, ...options }), message);
});

test('every method refuses what it cannot use, and the world steps on', () => {
  const { world, floor, body, collider } = scene();
  const terrain = world.createBody({ type: 'static', shape: mesh, position: [9, 9, 9] });
  const bad = [0, undefined, 0];
  for (const [call, message] of [
    [() => new World({ fixedStep: 0 }), /fixedStep/],
    [() => new World({ kernels: 'portable' }), /kernels must be portableKernels/],
    [() => world.set({ substeps: 2, gravity: -9.81 }), /gravity must be three/],
    [() => world.step(16.7), /dt must be.*milliseconds/],
    [() => world.step(NaN), /dt must be/],
    [() => world.advance(), /frameSeconds/],
    [() => world.advance(-1), /frameSeconds/],
    [() => world.setLayerCollision(0, 1), /collide must be true or false/],
    [() => world.ignoreCollision(body, {}), /b must be a body, a collider or a character/],
    [() => world.on('collisionenter', () => {}), /Did you mean 'collisionEnter'/],
    [() => world.on('afterStep'), /listener must be a function/],
    [() => world.modifyContacts(null), /listener must be a function/],
    [() => world.readPoses([body, floor], new Float32Array(7)), /room for 14/],
    [() => world.readPoses([collider], []), /bodies\[0\] must be a body or a character, but it is a collider/],
    [() => world.restore({}), /checkpoint must be/],
    [() => world.getById('3'), /id must be/],
    [() => body.setPosition(bad), /position/],
    [() => body.setLinearVelocity(bad), /linearVelocity/],
    [() => body.addForce([1, 0, 0], 'Impulse'), /mode must be one of/],
    [() => body.addForceAtPosition([1, 0, 0]), /position/],
    [() => body.addTorque(bad), /torque/],
    [() => body.addExplosionForce({ strength: 1, position: [0, 0, 0] }), /radius/],
    [() => body.getPosition(5), /out must be/],
    [() => body.movePosition([0, 0, 0]), /kinematic/],
    [() => body.moveRotation([0, 0, 0, 1]), /lockRotation/],
    [() => body.addCollider({ shape: mesh }), /convexHull/],
    [() => Object.assign(body, { mass: undefined }), /mass/],
    [() => collider.set({ layer: 1, shape: mesh }), /convexHull/],
    [() => floor.setAngularVelocity([0, 1, 0]), /static/],
    [() => terrain.set({ type: 'dynamic' }), /convexHull/],
    [() => defineLayers(['a', 'a']), /names\[1\]/],
  ]) {
    expectRefusal(world, call, message);
  }
  run(world, 0.1);
});

test('a removed handle never reaches the body that took its place', () => {
  const { world, body, collider } = scene();
  body.remove();
  const next = world.createBody({ shape: cube(), position: [0, 5, 0] });
  for (const call of [
    () => body.addForce([1, 0, 0]),
    () => body.mass,
    () => collider.set({ layer: 2 }),
    () => world.ignoreCollision(body, next),
  ]) {
    expectRefusal(world, call, /has been removed/, 'removed');
  }
});

test("another world's objects are refused", () => {
  const [{ world, body }, other] = [scene(), scene()];
  expectRefusal(world, () => world.ignoreCollision(body, other.floor), /another world/, 'wrong-world');
  expectRefusal(world, () => world.readPoses([other.body], []), /another world/, 'wrong-world');
  expectRefusal(world, () => world.restore(other.world.checkpoint()), /another world/, 'wrong-world');
});

test('a listener cannot step, restore or dispose', () => {
  const { world } = scene();
  const checkpoint = world.checkpoint();
  world.on('afterStep', () => {
    for (const call of [
      () => world.step(),
      () => world.advance(1),
      () => world.restore(checkpoint),
      () => world.dispose(),
    ]) {
      expectRefusal(world, call, /from a listener/, 'locked');
    }
  });
  world.step();
  expect(world.stepCount).toBe(61);
});

test('a disposed world says so', () => {
  const { world, body } = scene();
  world.dispose();
  world.dispose();
  expect(body.isRemoved).toBe(true);
  for (const call of [() => world.step(), () => world.createBody(), () => body.getPosition()])
    expect(call).toThrow(/disposed/);
});
