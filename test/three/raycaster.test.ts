import { World } from 'ballast-physics';
import { createBodyFromObject } from 'ballast-physics/three';
import { Mesh, Raycaster, Sphere, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { randomScene } from './random-scene';

const SCENES = Number(process.env.THREE_SCENES ?? 60);
const RAYS = 40;

/** `Raycaster` also picks lines and sprites, and goes into every level of an `LOD`, so it is given the meshes one by one. */
function meshesOf(object) {
  if (object.parent.isLOD && object.parent.levels[1].object === object) return [];
  return [...(object instanceof Mesh ? [object] : []), ...object.children.flatMap(meshesOf)];
}

test.each([false, true])("rays meet a random model where three.js's Raycaster does, with merge %s", (merge) => {
  let hits = 0;
  for (let seed = 0; seed < SCENES; seed++) {
    const random = new Random(2 * seed + +merge);
    const { scene, model } = randomScene(random);
    const world = new World();
    const { colliders } = createBodyFromObject(world, model, { type: 'static', merge });

    scene.updateMatrixWorld(true);
    const meshes = meshesOf(model);
    // Its culling by bounding spheres loses hits under shear.
    for (const mesh of meshes) disableCulling(mesh);
    const targets = [
      ...meshes.map((mesh) => new Vector3().setFromMatrixPosition(mesh.matrixWorld)),
      ...colliders.map((collider) => collider.getPosition(new Vector3())),
    ];
    for (let i = 0; i < RAYS; i++) {
      const target = new Vector3(...random.vector(2)).add(random.pick(targets));
      const direction = new Vector3(...random.direction());
      const origin = target.addScaledVector(direction, -random.pick([3, 300]));
      const expected = new Raycaster(origin, direction).intersectObjects(meshes, false);
      const hit = world.raycast(origin, direction);
      const label = `scene ${seed}, ray ${i}`;
      expect(hit !== null, label).toBe(expected.length > 0);
      if (!hit) continue;
      hits++;
      expect(Math.abs(hit.distance - expected[0].distance), label).toBeLessThan(1e-3);
      if (merge) continue;
      const same = expected.filter(({ object }) => object === hit.collider.userData);
      expect(Math.abs(hit.distance - same[0]?.distance), label).toBeLessThan(1e-3);
    }
    world.dispose();
  }
  expect(hits).toBeGreaterThan(0.25 * SCENES * RAYS);
});

function disableCulling(mesh) {
  for (const holder of [mesh, mesh.geometry]) holder.boundingSphere = new Sphere(new Vector3(), 1e4);
  if (mesh.isBatchedMesh) mesh.getBoundingSphereAt = (_id, sphere) => sphere.copy(mesh.boundingSphere);
}
