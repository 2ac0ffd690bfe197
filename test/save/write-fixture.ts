/**
 * Writes the fixture of format version 2, and what the public API said of that world. Once a release has gone out with
 * the format, never run it again: add a fixture for the next version beside this one.
 *
 *     npx tsx test/save/write-fixture.ts
 */

import { writeFileSync } from 'node:fs';
import { saveWorld } from 'ballast-physics';
import { createBusyWorld, fixtureOf, readingsOf, takeReadings } from './support';

const world = createBusyWorld();
const lines = Object.entries(takeReadings(world)).map(([id, readings]) => `"${id}":${JSON.stringify(readings)}`);
writeFileSync(fixtureOf(2), saveWorld(world));
writeFileSync(readingsOf(2), `{\n${lines.join(',\n')}\n}\n`);
