import { loadWorld, PhysicsError, saveWorld } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { Section } from '../../src/save/container';
import { fuzzSaves } from './fuzz';
import { createBusyWorld, editSections, readDescription, withDescription } from './support';

const bytes = saveWorld(createBusyWorld(30));

function expectError(file, message, code = 'invalid-argument') {
  expect(() => loadWorld(file)).toThrow(
    expect.objectContaining({ constructor: PhysicsError, code, message: expect.stringMatching(message) }),
  );
}

describe('a clear error comes of', () => {
  test('a file cut short anywhere', () => {
    for (let length = 0; length < bytes.length; length += length < 40 ? 1 : 997)
      expectError(bytes.subarray(0, length), /truncated/);
  });

  test('any flipped bit', () => {
    const random = new Random(1);
    for (let i = 0; i < 300; i++) {
      const file = bytes.slice();
      file[i < 160 ? i >> 3 : Math.floor(random.between(0, file.length))] ^= 1 << (i % 8);
      expect(() => loadWorld(file)).toThrow(PhysicsError);
    }
  });

  test('a newer version', () => {
    const file = bytes.slice();
    new DataView(file.buffer).setUint32(8, 3, true);
    expectError(file, /version 3, which is newer.*Update/, 'unsupported');
  });

  test('something else altogether', () => {
    expectError(new TextEncoder().encode('{"bodies": []}'), /not a saved world/);
    for (const value of [undefined, 'text', [1, 2]]) expectError(value, /bytes must be the Uint8Array/);
  });

  test('a count that the file cannot back, before anything is allocated for it', () => {
    const description = readDescription(bytes);
    Object.assign(
      description.shapes.find(({ type }) => type === 'heightfield'),
      { columns: 4000, rows: 4000 },
    );
    expectError(withDescription(bytes, description), /shapes need more numbers than it holds/);
  });

  test('a bad value, which it names', () => {
    const description = readDescription(bytes);
    description.colliders[3].body = 9999;
    expectError(withDescription(bytes, description), /damaged: colliders\[3\]\.body must be the id of a saved body/);
  });
});

test('a section that it does not know is passed over, and the bytes may lie anywhere in a buffer', () => {
  const file = editSections(bytes, (sections) => sections.set('NOTE', sections.get(Section.Arrays)));
  const shifted = Buffer.concat([Buffer.alloc(3), file]).subarray(3);
  expect(loadWorld(shifted).hash()).toBe(loadWorld(bytes).hash());
});

test('damage behind a true checksum gives a clear error, or a world that steps', { tags: 'long' }, () => {
  const { refused, loaded } = fuzzSaves(bytes, 0, 150);
  expect(refused).toBeGreaterThan(20);
  expect(loaded).toBeGreaterThan(20);
});
