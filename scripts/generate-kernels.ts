/** Traces every kernel exported from a `*.kernel.ts` file under src/, and writes src/kernel/generated/. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { emitPortable } from '../src/kernel/emit-portable';
import { describeLocals } from '../src/kernel/local-types';
import { directoryOf, Kernel } from '../src/kernel/program';

const source = new URL('../src/', import.meta.url);
const generated = new URL('kernel/generated/', source);
const NOTICE = '// Written by scripts/generate-kernels.ts. Do not edit.';

function save(name: string, text: string): void {
  // Renaming is atomic, so a running test or dev server never sees half a file.
  const draft = new URL(`${name}.${process.pid}`, generated);
  writeFileSync(draft, `${NOTICE}\n${text}\n`);
  renameSync(draft, new URL(name, generated));
}

const kernels: Kernel[] = [];
const paths = readdirSync(source, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll('\\', '/'));
for (const path of paths.filter((each) => each.endsWith('.kernel.ts')).sort()) {
  const exported: object = await import(new URL(path, source).href);
  kernels.push(...Object.values(exported).filter((value) => value instanceof Kernel));
}

const portable = emitPortable(kernels);
const builders = ['emit-wasm', 'schedule', 'reuse-locals', 'local-types', 'local-queue', 'pack'].map(
  (name) => new URL(`kernel/${name}.ts`, source),
);
const stamp = createHash('sha256')
  .update(portable)
  .update(builders.map((file) => readFileSync(file, 'utf8')).join())
  .update(`${directoryOf(kernels)} ${kernels.map(({ isHot }) => isHot)}`)
  .digest('hex');
const wasmFile = new URL('wasm.ts', generated);

if (!existsSync(wasmFile) || !readFileSync(wasmFile, 'utf8').includes(stamp)) {
  // Loading binaryen takes most of the time, so it waits until there is work for it.
  const { emitWasm } = await import('../src/kernel/emit-wasm');
  const { pack } = await import('../src/kernel/pack');
  const bytes = emitWasm(kernels);
  const parameterCounts = kernels.map(({ parameters }) => parameters.length);
  const wasm = JSON.stringify(pack(bytes, describeLocals(bytes, parameterCounts)));
  const signatures = kernels.map(({ name, parameters, result }) => {
    const list = parameters.map((_, i) => `argument${i}: number`).join(', ');
    return `  ${name}(${list}): ${result ? 'number' : 'void'};\n`;
  });
  mkdirSync(generated, { recursive: true });
  save(
    'interface.ts',
    `export interface Kernels {\n${signatures.join('')}}\n` +
      `export const directory: readonly string[] = ${JSON.stringify(directoryOf(kernels))};`,
  );
  save(
    'portable.ts',
    "// @ts-nocheck\nimport type { Kernels } from './interface';\n" +
      `export const bindKernels: (buffer: ArrayBuffer) => Kernels = ${portable};`,
  );
  save(
    'wasm.ts',
    `// ${stamp}\nimport type { PackedModule } from '../unpack';\nexport const wasm: PackedModule = ${wasm};`,
  );
}
