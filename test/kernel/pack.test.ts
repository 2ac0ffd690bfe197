import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack } from '../../src/kernel/pack';
import { unpack } from '../../src/kernel/unpack';

test('any bytes come back as they were packed, whether or not they are WebAssembly', () => {
  const byte = fc.integer({ min: 0, max: 255 });
  const access = fc.tuple(fc.constant(0xfd), byte, fc.constant(2));
  const awkward = fc.constantFrom(0, 2, 4, 0x20, 0x21, 0x22, 0x7c, 0x80, 0x84, 0xfc, 0xfd);
  fc.assert(
    fc.property(
      fc.array(fc.oneof(byte, awkward, access), { minLength: 1, maxLength: 4000, size: 'large' }),
      (parts) => {
        const bytes = Uint8Array.from(parts.flat());
        expect(unpack(pack(bytes, (at) => ({ owner: at >> 8, isInteger: at % 3 === 0 })))).toEqual(bytes);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});
