/** What a hello-world costs a page, and that it carries nothing it does not use. */

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/** Bytes, minified and gzipped. */
const BUDGET = 200_000;
const OPTIONAL_FOLDERS = /^src\/(character|sandbox|save|debug)\//;

export function bundle(project: string, entry: string, minify = true): string {
  const options = { absWorkingDir: project, entryPoints: [entry], bundle: true, write: false, minify };
  return buildSync({ ...options, format: 'esm' }).outputFiles?.[0].text ?? '';
}

export const gzippedSize = (code: string): number => gzipSync(code, { level: 9 }).length;

/** Writes hello.js into a project that has the package, and its bundle as hello.min.js. Returns the bundle. */
export function bundleHello(project: string): string {
  copyFileSync(new URL('app/hello.js', import.meta.url), join(project, 'hello.js'));
  const code = bundle(project, 'hello.js');
  writeFileSync(join(project, 'hello.min.js'), code);
  return code;
}

/** The names at the top level of a bundle, each with the source file that the comment above it gives. */
function* declarations(code: string): Generator<[name: string, file: string]> {
  let file = '';
  for (const [, comment, name] of code.matchAll(/^\/\/ (\S+)$|^(?:const|var|let|function\*?) ([\w$]+)/gm)) {
    if (comment) file = comment;
    else yield [name, file];
  }
}

export function checkSize(project: string): string {
  const size = gzippedSize(bundleHello(project));
  const files = new Map(
    declarations(readFileSync(join(project, 'node_modules/ballast-physics/dist/index.js'), 'utf8')),
  );
  const kept = [...declarations(bundle(project, 'hello.js', false))].map(([name]) => files.get(name) ?? '');
  assert.ok(kept.includes('src/world/world.ts'), 'The bundle no longer says which file each part came from.');
  const strays = [...new Set(kept.filter((file) => OPTIONAL_FOLDERS.test(file)))];
  assert.ok(strays.length === 0, `Hello-world carries ${strays.join(', ')}.`);
  const summary = `${(size / 1000).toFixed(1)} kB of ${BUDGET / 1000}`;
  assert.ok(size < BUDGET, `Hello-world is ${summary}.`);
  return summary;
}
