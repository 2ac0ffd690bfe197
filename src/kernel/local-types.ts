/** Reads the types of a WebAssembly module's locals, for `pack.ts`. Runs at build time only. */

const HEADER_BYTES = 8;
const CODE_SECTION = 10;
const V128 = 0x7b;

export interface LocalInfo {
  /** The index of its function. */
  owner: number;
  isInteger: boolean;
}

/** Returns a function that tells of the local whose index starts at a byte. */
export function describeLocals(bytes: Uint8Array, parameterCounts: number[]): (at: number) => LocalInfo {
  let at = HEADER_BYTES;
  const readNumber = (): number => (bytes[at] > 0x7f ? (bytes[at++] & 0x7f) + 128 * readNumber() : bytes[at++]);
  while (bytes[at++] !== CODE_SECTION) {
    const size = readNumber();
    at += size;
  }
  readNumber();
  const functions = Array.from({ length: readNumber() }, (_, index) => {
    const end = readNumber() + at;
    const integers = Array<boolean>(parameterCounts[index]).fill(true);
    for (let runs = readNumber(); runs > 0; runs--) integers.push(...Array(readNumber()).fill(bytes[at++] !== V128));
    at = end;
    return { end, integers };
  });
  return (place) => {
    const owner = functions.findIndex(({ end }) => place < end);
    return { owner, isInteger: functions[owner]?.integers[bytes[place]] ?? false };
  };
}
