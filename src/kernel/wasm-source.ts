/** Blocks of WebAssembly memory, each with an instance of the embedded SIMD module. */

import { PhysicsError } from '../input/error';
import { type Block, type BlockSource, hostRefusal } from '../memory/memory';
import { directory, type Kernels } from './generated/interface';
import { wasm } from './generated/wasm';
import { PAGE_BYTES, unpack } from './unpack';

/**
 * A browser allows a page only about a hundred live memories, and counts those that await collection. So blocks that
 * are given back are kept for the next world: a few, and only small ones.
 */
const MAX_SPARE_BLOCKS = 8;
const MAX_SPARE_BYTES = 1 << 23;

const spares: Block<Kernels>[] = [];
let compiled: WebAssembly.Module | undefined;

const USE_PORTABLE = "Pass kernels: portableKernels, from 'ballast-physics/portable', to the World.";

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(unpack(wasm));
  } catch (cause) {
    // V8 sets aside gigabytes of addresses for each memory, so under a limit on those even the first one fails.
    if (/(allocat.*|out of) memory/i.test(`${cause}`)) throw hostRefusal(cause, USE_PORTABLE);
    throw new PhysicsError('unsupported', `WebAssembly SIMD cannot run here (${cause}). ${USE_PORTABLE}`);
  }
}

export const wasmSource: BlockSource<Kernels> = {
  directory,

  acquire(bytes) {
    const spare = spares.findIndex(({ buffer }) => buffer.byteLength >= bytes);
    if (spare >= 0) return spares.splice(spare, 1)[0];
    compiled ??= compile();
    const pages = Math.ceil(bytes / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const { exports } = new WebAssembly.Instance(compiled, { world: { memory } });
    return { buffer: memory.buffer, kernels: { ...exports } as unknown as Kernels };
  },

  release(block) {
    if (block.buffer.byteLength > MAX_SPARE_BYTES) return;
    spares.push(block);
    spares.sort((a, b) => a.buffer.byteLength - b.buffer.byteLength);
    if (spares.length > MAX_SPARE_BLOCKS) spares.shift();
  },
};
