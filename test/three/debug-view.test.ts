import { box, heightfield, World } from 'ballast-physics';
import { DebugView } from 'ballast-physics/three';
import { PerspectiveCamera, Scene, Vector3 } from 'three';
import { expect, test } from 'vitest';

const shape = box({ size: [1, 1, 1] });

test('a debug view follows its world as it grows and shrinks', () => {
  const world = new World();
  const view = new DebugView(world);
  expect(view.geometry.drawRange.count).toBe(0);
  for (let i = 0; i < 100; i++) world.createBody({ shape, position: [2 * i, 0, 0] });
  view.update();
  expect(view.geometry.drawRange.count).toBe(100 * 24);
  expect(view.geometry.attributes.position.getX(100 * 24 - 1)).toBeGreaterThan(197);

  const { geometry } = view;
  for (const body of world.bodies.slice(1)) body.remove();
  view.options.bounds = true;
  view.update();
  expect(view.geometry).toBe(geometry);
  expect(geometry.drawRange.count).toBe(2 * 24);
});

test('moving a debug view changes its origin, and not where its lines are drawn', () => {
  const world = new World();
  world.createBody({ shape, position: [1e7, 0, 0] });
  const view = new DebugView(world);
  new Scene().add(view);
  view.position.x = 1e7;
  view.update();
  const corner = view.localToWorld(new Vector3().fromBufferAttribute(view.geometry.attributes.position, 0));
  expect(Math.abs(corner.x - 1e7)).toBe(0.5);
  view.dispose();
  expect(view.parent).toBeNull();
});

test('a scene with a debug view can be cloned, and the two views are independent', () => {
  const world = new World();
  world.createBody({ shape });
  const view = new DebugView(world, { bounds: true });
  view.material.depthTest = true;
  const [copy] = new Scene().add(view).clone().children;
  expect([copy.geometry.drawRange.count, copy.material.depthTest]).toEqual([48, true]);
  expect(copy.material).not.toBe(view.material);
  copy.options.bounds = false;
  copy.update();
  view.update();
  expect([copy, view].map(({ geometry }) => geometry.drawRange.count)).toEqual([24, 48]);
});

test('the detail of a large surface follows the camera', () => {
  const world = new World();
  const terrain = heightfield({ heights: new Float32Array(65 * 65), columns: 65, rows: 65, cellSize: 1 });
  world.createBody({ type: 'static', shape: terrain });
  const view = new DebugView(world, { maxTriangles: 100 });
  const camera = new PerspectiveCamera().translateX(25);
  camera.updateMatrixWorld();
  view.onBeforeRender(null, null, camera);
  view.update();
  const { attributes, drawRange } = view.geometry;
  expect(Math.abs(attributes.position.getX(drawRange.count - 1) - 25)).toBeLessThan(4);
});
