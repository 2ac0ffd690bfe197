import { runInNewContext } from 'node:vm';
import {
  CharacterController,
  CharacterMotor,
  convexHull,
  getDebugLines,
  heightfield,
  loadWorld,
  saveWorld,
  sphere,
  triangleMesh,
  World,
} from 'ballast-physics';
import { expect, test } from 'vitest';

const foreign = runInNewContext(
  '({ Array, ArrayBuffer, SharedArrayBuffer, Uint8Array, Uint16Array, Float32Array, Float64Array })',
);

/** Uses every call that takes binary data, with the classes of `realm`. Returns all that they gave. */
function useArrays(realm) {
  const world = new World({ gravity: realm.Float32Array.of(0, -10, 0) });
  const corners = realm.Float32Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0);
  for (const shape of [
    triangleMesh({ vertices: corners, indices: realm.Uint16Array.of(0, 1, 2) }),
    heightfield({ heights: new realm.Float32Array(4), columns: 2, rows: 2, cellSize: realm.Float64Array.of(9, 9) }),
  ]) {
    world.createBody({ type: 'static', shape });
  }
  const body = world.createBody({
    shape: convexHull({ points: corners }),
    rotation: realm.Float32Array.of(0, 1, 0, 0),
  });
  const mover = new CharacterController(world, { position: realm.Array.of(3, 0, 3) });
  const motor = new CharacterMotor(mover);
  world.step();

  const results = [body.getPosition(new realm.Float32Array(3)), body.getRotation(new realm.Float64Array(4))];
  for (const out of [new realm.Float32Array(7), new realm.Float64Array(7), new realm.Array()]) {
    world.readPoses(realm.Array.of(body), out);
    results.push(out);
  }
  for (const object of [body, mover, motor]) {
    const state = object.getState(new realm.Float64Array(object.getState().length));
    object.setState(state);
    results.push(state);
  }
  const distances = new realm.Float32Array(1);
  world.raycastBatch(realm.Float64Array.of(-3, 5, 3, 0, -1, 0), { distances });
  const lines = getDebugLines(
    world,
    {},
    { count: 0, positions: new realm.Float32Array(6), colors: new realm.Float32Array(6) },
  );
  return [world.hash(), ...[...results, distances, lines.positions].map((numbers) => [...numbers])];
}

test("arrays from another realm do what this realm's do", () => {
  expect(useArrays(foreign)).toEqual(useArrays(globalThis));
});

test.each(['ArrayBuffer', 'SharedArrayBuffer'])(
  'a save opens from an %s of another realm, or a view of one',
  (kind) => {
    const world = new World();
    world.createBody({ shape: sphere({ radius: 1 }) });
    const saved = saveWorld(world);
    const view = new foreign.Uint8Array(new foreign[kind](saved.length));
    view.set(saved);
    for (const bytes of [view, view.buffer]) expect(loadWorld(bytes).hash()).toBe(world.hash());
  },
);
