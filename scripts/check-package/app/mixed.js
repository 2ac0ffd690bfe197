// A program that has loaded the package twice, by import and by require. What one copy made, the other must refuse by name.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import * as imported from 'ballast-physics';
import * as importedPortable from 'ballast-physics/portable';

const require = createRequire(import.meta.url);
const required = require('ballast-physics');

for (const [own, other, { portableKernels }] of [
  [imported, required, require('ballast-physics/portable')],
  [required, imported, importedPortable],
]) {
  const [[world, body], [otherWorld, otherBody]] = [own, other].map((copy) => {
    const made = new copy.World({ kernels: portableKernels });
    return [made, made.createBody({ shape: copy.sphere({ radius: 1 }) })];
  });
  const [otherCollider] = otherBody.colliders;
  const otherMover = new other.CharacterController(otherWorld);
  const { shape } = otherCollider;
  const ray = [
    [0, 5, 0],
    [0, -1, 0],
  ];
  for (const call of [
    () => world.createBody({ shape }),
    () => body.addCollider({ shape }),
    () => own.scaled(shape, 2),
    () => own.triangulate(shape),
    () => world.createJoint({ type: 'ball', body, connectedBody: otherBody }),
    () => world.raycast(...ray, { exclude: otherCollider }),
    () => world.raycast(...ray, { exclude: [otherMover] }),
    () => world.raycast(...ray, {}, other.createHit()),
    () => world.readPoses([otherBody], []),
    () => world.restore(otherWorld.checkpoint()),
    () => own.saveWorld(otherWorld),
    () => own.getDebugLines(otherWorld),
    () => new own.CharacterController(otherWorld),
    () => new own.CharacterMotor(otherMover),
    () => new own.Water(otherWorld, {}),
  ]) {
    assert.throws(call, { name: 'PhysicsError', message: /another copy of ballast-physics/ }, String(call));
  }

  // Kernels and saves belong to no copy.
  const loaded = own.loadWorld(other.saveWorld(otherWorld), { kernels: portableKernels });
  for (const each of [loaded, otherWorld]) each.step();
  assert.equal(loaded.hash(), otherWorld.hash());
}
