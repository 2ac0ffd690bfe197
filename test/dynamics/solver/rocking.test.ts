/** Round bodies whose centre of mass lies below their centre of curvature. Rolling does no work, so they keep their swing. */

import { capsule, cylinder } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { about, ball, run, withFloor } from '../../support/worlds';

const TILT = 0.2;
const ALONG_Z = about([1, 0, 0], Math.PI / 2);

/** Each gives a collider whose round underside has its centre at the body's origin. */
const ROCKERS = {
  ball: (radius) => ({ shape: ball(radius) }),
  cylinder: (radius) => ({ shape: cylinder({ radius, height: 2 * radius }), rotation: ALONG_Z }),
  'capsule on its side': (radius) => ({ shape: capsule({ radius, height: 4 * radius }), rotation: ALONG_Z }),
  'capsule on its end': (radius) => ({ shape: capsule({ radius, height: 3 * radius }), position: [0, radius / 2, 0] }),
};

/** The greatest tilt in the last 3 s of 10. */
function lastSwing(collider, radius, options = {}) {
  const { world } = withFloor({ canSleep: false, ...options });
  const body = world.createBody({
    colliders: [collider],
    centerOfMass: [0, -radius / 2, 0],
    position: [0, radius, 0],
    rotation: about([0, 0, 1], TILT),
    angularDamping: 0,
  });
  run(world, 7);
  let swing = 0;
  run(world, 3, () => {
    swing = Math.max(swing, Math.abs(2 * Math.asin(body.getRotation()[2])));
  });
  return swing;
}

describe.each(Object.keys(ROCKERS))('a weighted %s', (name) => {
  test.each([0.03, 0.3, 1])('of radius %s m neither gains nor soon loses its swing', (radius) => {
    const swing = lastSwing(ROCKERS[name](radius), radius);
    expect(swing).toBeLessThan(1.01 * TILT);
    expect(swing).toBeGreaterThan(0.75 * TILT);
  });

  test.each([{ fixedStep: 1 / 30 }, { substeps: 1 }, { substeps: 16 }])('gains no swing with %o', (options) => {
    expect(lastSwing(ROCKERS[name](0.3), 0.3, options)).toBeLessThan(1.01 * TILT);
  });
});
