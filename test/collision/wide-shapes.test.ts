/** Shapes whose boxes hold thousands of triangles, which are searched by branch and bound. */

import { box, capsule, cylinder, heightfield, scaled, sphere, triangleMesh, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { castShape, ShapeCast } from '../../src/collision/casts/shape-cast';
import { Sweep } from '../../src/collision/casts/sweep';
import { Impact, timeOfImpact } from '../../src/collision/casts/time-of-impact';
import { ShapeHit } from '../../src/collision/distance/shape-hit';
import { Vec3 } from '../../src/math/vec3';
import { fastDistance } from '../support/distances';
import { CONVEX_TYPES, poseAt, RandomGeometry } from '../support/geometry-oracle';
import { gridAsMesh, randomGrid } from '../support/shape-samples';
import { contactsOf, ORIGIN } from './narrowphase/contacts';

describe('a wide shape over rough ground, against every triangle in turn', () => {
  const random = new RandomGeometry(5);
  const grid = randomGrid(random, { columns: 45, rows: 38, cellSize: 0.2, roughness: 0.05, holes: 0.01 });
  const surfaces = {
    heightfield: heightfield(grid),
    'mirrored heightfield': scaled(heightfield(grid), [-1, 2, -1]),
    mesh: triangleMesh({ ...gridAsMesh(grid), doubleSided: true }),
  };

  it.each(Object.keys(surfaces))('is cast, swept and held at the true distance from a %s', (name) => {
    const surface = surfaces[name];
    for (const type of CONVEX_TYPES) {
      const shape = random.convex(type, 6, 9);
      const pose = poseAt(new Vec3(0, 15, 0), random.rotation());
      const direction = new Vec3(random.between(-0.05, 0.05), -1, random.between(-0.05, 0.05));
      direction.normalize(direction);
      const along = (distance) => poseAt(new Vec3().addScaled(pose.position, direction, distance), pose.rotation);
      const gapAt = (distance) => fastDistance(surface, ORIGIN, shape, along(distance));

      const [cast, hit] = [Object.assign(new ShapeCast(), { shape, pose, direction }), new ShapeHit()];
      expect(castShape(surface, ORIGIN, cast, hit)).toBe(true);
      expect(Math.abs(gapAt(hit.distance))).toBeLessThan(1e-5);

      const [sweep, impact] = [new Sweep(), new Impact()];
      Object.assign(sweep, { center: pose.position, rotation: pose.rotation }).motion.scale(direction, 30);
      expect(timeOfImpact(surface, new Sweep(), shape, sweep, 0.004, impact)).toBe(true);
      expect(30 * impact.fraction - hit.distance).toBeGreaterThan(-0.002);
      expect(gapAt(30 * impact.fraction)).toBeGreaterThan(-0.004);

      for (const margin of [0.02, 5]) {
        const { least } = contactsOf(surface, ORIGIN, shape, along(hit.distance + 0.003), { margin });
        expect(Math.abs(least - gapAt(hit.distance + 0.003)), `${type} ${margin}`).toBeLessThan(0.001);
      }
    }
  });
});

describe('the cost of a step follows what the body touches', () => {
  const side = 513;
  const fieldOf = (swell) =>
    heightfield({
      heights: Float32Array.from(
        { length: side * side },
        (_, i) => swell * Math.sin((i % side) / 9) * Math.cos(i / side / 14),
      ),
      columns: side,
      rows: side,
      cellSize: 0.5,
    });
  const lying = [0.5, 0, 0.5, Math.SQRT1_2];
  const BODIES = {
    'a 200 m box': [1, { shape: box({ size: [200, 2, 200] }), linearVelocity: [0, -20, 0] }],
    'a 100 m disc': [1, { shape: cylinder({ radius: 50, height: 2 }) }],
    'a 200 m rod, aslant': [0.5, { shape: capsule({ radius: 0.5, height: 200 }), rotation: lying }],
    'a 200 m ball': [100, { shape: sphere({ radius: 100 }), linearVelocity: [0, -5, 0] }],
  };

  /** The most triangles that any step reads, of the half million that there are. */
  function play(terrain, options, steps) {
    const world = new World();
    world.createBody({ type: 'static', shape: terrain });
    const body = world.createBody(options);
    const { getCorners } = terrain;
    let [reads, most] = [0, 0];
    terrain.getCorners = (index, out) => {
      reads++;
      return getCorners.call(terrain, index, out);
    };
    for (let i = 0; i < steps; i++, reads = 0) {
      world.step();
      most = Math.max(most, reads);
    }
    terrain.getCorners = getCorners;
    return { body, most };
  }

  describe.each([0, 1])('on swells of %d m', (swell) => {
    const terrain = fieldOf(swell);

    it.each(Object.keys(BODIES))('%s lands', (name) => {
      const [height, options] = BODIES[name];
      const { body, most } = play(terrain, { ...options, position: [14, height + swell + 0.1, 0] }, 60);
      expect(most).toBeLessThan(20_000);
      // It lies on the crests, or a little way down between them.
      expect(Math.abs(body.getPosition()[1] - height - 0.75 * swell)).toBeLessThan(0.005 + 0.25 * swell);
      if (swell === 0) expect(body.isSleeping).toBe(true);
    });

    it.each([2, 200])('a box 200 m wide and %d m high that is made sunk in the ground comes out', (height) => {
      const options = { shape: box({ size: [200, height, 200] }), position: [0, height / 2 + swell - 0.4, 0] };
      const { body, most } = play(terrain, options, 25);
      expect(most).toBeLessThan(40_000);
      expect(body.getPosition()[1] - height / 2).toBeGreaterThan(0.99 * swell - 0.005);
    });

    it.each(['continuous', 'speculative'])('a %s ball strikes at 3,000 m/s', (collisionDetection) => {
      const shot = { shape: sphere({ radius: 0.5 }), position: [-50, 10, -50], linearVelocity: [2000, -1000, 2000] };
      const { body, most } = play(terrain, { ...shot, collisionDetection }, 3);
      expect(most).toBeLessThan(20_000);
      expect(body.getPosition()[1]).toBeGreaterThan(-swell);
    });
  });
});
