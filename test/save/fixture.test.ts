/** What must hold of a file of each version in every release. Neither the files nor these tests may be changed to pass. */

import { readFileSync } from 'node:fs';
import { loadWorld } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { direct, findNamed } from '../support/everything';
import { expectNear, heightOf, run, speedOf, tally, validate } from '../support/worlds';
import { compareReadings, fixtureOf, readingsOf, takeReadings, withForeignCaches } from './support';

const files = [1, 2].flatMap((version) => {
  const bytes = new Uint8Array(readFileSync(fixtureOf(version)));
  return [
    [version, 'as it is', bytes],
    [version, 'with its caches dropped', withForeignCaches(bytes)],
  ];
});

describe.each(files)('a version %i file, %s', (version, _, file) => {
  test('has all its objects, settings and poses', () => {
    const world = loadWorld(file);
    const expected = JSON.parse(readFileSync(readingsOf(version), 'utf8'));
    const readings = takeReadings(world);
    validate(world);
    expect(Object.keys(readings)).toEqual(Object.keys(expected));
    expect(compareReadings(readings, expected)).toEqual([]);
    expect(world.getLayerCollision(5, 1)).toBe(false);
  });

  test('steps on sanely', () => {
    const world = direct(loadWorld(file));
    const { tower3, car, grab, wheel, weak } = findNamed(world);
    const events = tally(world, 'bodyFault', 'jointBreak');
    const angle = wheel.angle;
    run(world, 1);
    validate(world);
    expect(events).toEqual({ bodyFault: 0, jointBreak: 0 });
    expect(Math.min(...world.bodies.map(heightOf))).toBeGreaterThan(-0.05);
    expect(Math.max(...world.bodies.filter((body) => body.userData !== 'bullet').map(speedOf))).toBeLessThan(30);
    expect([tower3.isSleeping, car.isGrounded, grab.isHolding, weak.isBroken]).toEqual([true, true, true, true]);
    expectNear(wheel.angle - angle, 6, 0.5);
  });
});
