/**
 * npm run bench:size [-- --no-build --no-peers --runs N]: what a hello-world weighs, and the time from import to first
 * step. Each time is taken in a new process, and the engines take turns.
 */

import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import type { Blueprint } from '../examples/scenes/benchmarks/blueprint';
import { bundleHello, gzippedSize } from '../scripts/check-package/size';
import { addPackage, createProject, ROOT } from '../scripts/consumer';
import { installDependencies } from '../scripts/project.js';
import { RACING_PEERS } from './engines/peers';
import { median } from './statistics';

const flag = { type: 'boolean' } as const;
const { values } = parseArgs({
  options: { 'no-build': flag, 'no-peers': flag, runs: { type: 'string', default: '15' } },
});
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1) throw new Error(`--runs: "${values.runs}" is not a positive integer`);

/** The scene of hello.js. */
const HELLO: Blueprint = {
  bodies: [
    { type: 'static', colliders: [{ shape: { type: 'box', size: [10, 1, 10] } }], position: [0, -0.5, 0] },
    { type: 'dynamic', colliders: [{ shape: { type: 'sphere', radius: 0.5 } }], position: [0, 0.5, 0] },
  ],
};

/** Writes a hello-world for each peer, which imports the peer's whole package. */
function writePeers(): [label: string, file: string][] {
  installDependencies('bench');
  const project = createProject();
  symlinkSync(join(ROOT, 'bench', 'node_modules'), join(project, 'node_modules'), 'junction');
  const external = ['@babylonjs/*', '@dimforge/*', 'crashcat', 'jolt-physics'];
  return RACING_PEERS.map((name) => {
    const contents = `import { load } from './${name}'; (await load())(${JSON.stringify(HELLO)}).frame();`;
    const stdin = { contents, resolveDir: join(ROOT, 'bench', 'engines') };
    const outfile = join(project, `${name}.js`);
    buildSync({ stdin, outfile, external, bundle: true, format: 'esm', platform: 'node', mainFields: ['module'] });
    return [name, outfile];
  });
}

const TIMER = `const start = performance.now();
await import(process.argv[2]);
console.log(performance.now() - start);
process.exit();`;

const project = createProject();
const timer = join(project, 'timer.js');
writeFileSync(timer, TIMER);

/** Milliseconds to import a file that takes one step. */
function time(file: string): number {
  const printed = execFileSync(process.execPath, [timer, pathToFileURL(file).href], { encoding: 'utf8' });
  return Number(printed.trim().split('\n').at(-1));
}

await addPackage(project, { build: !values['no-build'], types: false });
console.log(`Hello-world: ${(gzippedSize(bundleHello(project)) / 1000).toFixed(1)} kB, minified and gzipped.`);

const rows = [
  ['ballast, bundled', join(project, 'hello.min.js')],
  ['ballast', join(project, 'hello.js')],
  ...(values['no-peers'] ? [] : writePeers()),
].map(([label, file]) => ({ label, file, times: [] as number[] }));
for (let i = 0; i < runs; i++) for (const { file, times } of rows) times.push(time(file));

console.log(`Import to first step in Node ${process.versions.node}, over ${runs} runs:`);
for (const { label, times } of rows) {
  console.log(`  ${label.padEnd(16)}  median ${median(times).toFixed(0)} ms, best ${Math.min(...times).toFixed(0)} ms`);
}
