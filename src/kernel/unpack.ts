/**
 * The WebAssembly module is embedded as text that gzips to less than half of what base 64 does.
 *
 * Traced code repeats a few hundred phrases, such as "multiply, add, get a local", but with another local or offset
 * each time, and those operands hide the repetition from a compressor. So the module is cut at each operand and round each
 * vector constant, and the phrases and each kind of operand go into lists of their own. `pack.ts` does the cutting.
 */

export interface PackedModule {
  readonly byteLength: number;
  /** In ASCII: the distinct phrases; their order; the locals read and written, for vectors and then for integers; offsets. */
  readonly lists: readonly string[];
  /** A small module that puts them together again. JavaScript that runs only once takes 10 ms over it. */
  readonly joiner: readonly number[];
}

export const PAGE_BYTES = 1 << 16;

export function unpack({ byteLength, lists, joiner }: PackedModule): Uint8Array<ArrayBuffer> {
  // The memory holds the lists, the result, and a page for the joiner's own use.
  const text = lists.join('');
  const end = text.length + byteLength;
  const pages = Math.ceil(end / PAGE_BYTES) + 1;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const bytes = new Uint8Array(memory.buffer);
  // The loop takes 4 ms, but some hosts, such as audio worklets, have no encoder.
  if (typeof TextEncoder === 'function') new TextEncoder().encodeInto(text, bytes);
  else for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);

  let at = 0;
  const ends = lists.map(({ length }) => {
    at += length;
    return at;
  });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(joiner)), { world: { memory } });
  (exports.join as (...addresses: number[]) => void)(...ends, end);
  return bytes.subarray(text.length, end);
}
