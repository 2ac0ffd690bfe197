import { Water, Wind, World } from 'ballast-physics';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { FieldSystem } from '../../src/sandbox/field/field-system';
import { addRegion, CRATE, run, speedOf } from './support';

const KINDS = [
  ['water', (world, region) => new Water(world, { region, level: 9, flow: [0, 0, 1] })],
  ['wind', (world, region) => new Wind(world, { region, velocity: [0, 0, 5], gust: { strength: 0.5 } })],
  ['force field', (world, region) => new Wind(world, { region, acceleration: [0, 0, 1] })],
];

afterEach(() => vi.restoreAllMocks());

describe.each(KINDS)('a region of %s', (_, addField) => {
  it('costs where it is, to make, step, move and remove', () => {
    // Whatever looks at a field asks for its region.
    const looks = vi.spyOn(FieldSystem.prototype, 'regionOf');
    const [few, many] = [10, 100].map((count) => {
      looks.mockClear();
      const world = new World({ gravity: [0, 0, 0] });
      const bodies = Array.from({ length: count }, (_, i) =>
        world.createBody({ shape: CRATE, position: [5 * i, 0, 0] }),
      );
      const regions = bodies.map((body) => addRegion(world, [2, 2, 2], body.getPosition()));
      for (const region of regions) addField(world, region);
      world.step();
      expect(bodies.filter((body) => speedOf(body) > 0).length).toBe(count);
      for (const region of regions) region.body.setPosition([region.getPosition()[0], 0.1, 0]);
      world.step();
      for (const region of regions) region.body.remove();
      return looks.mock.calls.length / count;
    });
    expect(many / few).toBeLessThan(1.1);
  });

  it('acts where its region now is, after edits and a rollback', () => {
    const world = new World({ gravity: [0, 0, 0] });
    const regions = [0, 9].map((x) => addRegion(world, [4, 4, 4], [x, 0, 0]));
    const crates = [0, 9].map((x) => world.createBody({ shape: CRATE, position: [x, 0, 0] }));
    const field = addField(world, regions[0]);
    const checkpoint = world.checkpoint();
    const whichMove = () => {
      run(world, 0.05);
      const moving = crates.map((crate) => speedOf(crate) > 0);
      world.restore(checkpoint);
      return moving;
    };
    field.region = regions[1];
    regions[0].remove();
    expect(whichMove()).toEqual([false, true]);
    expect(whichMove()).toEqual([true, false]);
    regions[0].set({ isTrigger: false, isSolid: false, layer: 3 });
    field.layerMask = [0];
    expect(whichMove()).toEqual([true, false]);
    regions[0].remove();
    expect(field.isRemoved).toBe(true);
  });
});
