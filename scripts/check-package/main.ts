/** npm run check:package [-- --no-git]: packs the working tree, installs it elsewhere, and uses it in every way we promise. */

import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { createProject, linkPackages, ROOT, run } from '../consumer';
import { type Check, checkInBrowser } from './browser';
import { checkPackedLinks } from './links';
import { checkSize } from './size';

const { values } = parseArgs({ options: { 'no-git': { type: 'boolean' } } });

const check: Check = async (name, body) => {
  try {
    const note = await body();
    console.log(`ok    ${name}${typeof note === 'string' ? `: ${note}` : ''}`);
  } catch (error) {
    console.error(`FAIL  ${name}\n${(error as Error).message}`);
    process.exitCode = 1;
  }
};

const node = async (project: string, ...args: string[]) => (await run(process.execPath, args, project)).trim();
const tool = async (project: string, name: string, ...args: string[]) => {
  await node(project, join(ROOT, 'node_modules', '.bin', name), ...args);
};

/** A repository with one commit, of the working tree as it stands. */
async function snapshot(): Promise<string> {
  const folder = createProject();
  const skipped = ['.git', 'node_modules', 'dist', 'generated'];
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !skipped.includes(basename(path)) });
  const settings = ['user.name=Check', 'user.email=check@localhost', 'commit.gpgsign=false'];
  const git = (...args: string[]) => run('git', [...settings.flatMap((each) => ['-c', each]), ...args], folder);
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'Snapshot');
  return folder;
}

async function install(source: string): Promise<string> {
  const project = createProject();
  cpSync(new URL('app', import.meta.url), project, { recursive: true });
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source], project, 1200);
  return project;
}

const repository = await snapshot();
symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'), 'junction');
const packed = createProject();
await run('npm', ['pack', '--pack-destination', packed], repository);
const tarball = join(packed, readdirSync(packed).find((file) => file.endsWith('.tgz')) ?? '');

await check('publint', () => tool(packed, 'publint', 'run', tarball, '--strict'));
await check('attw', () => tool(packed, 'attw', tarball, '--profile', 'node16'));

const project = await install(tarball);
const hash = await node(project, 'import.js');
await check('links', () => checkPackedLinks(join(project, 'node_modules', 'ballast-physics')));
await check('import', () => assert.match(hash, /^[0-9a-f]{16}$/));
await check('require', async () => assert.equal(await node(project, 'require.cjs'), hash));
await check('every feature, in both builds', async () => {
  const entryPoints = [join(ROOT, 'test', 'support', 'print-everything.ts')];
  const [imported, required] = await Promise.all(
    (['esm', 'cjs'] as const).map((format) => {
      const outfile = join(project, format === 'esm' ? 'every-feature.js' : 'every-feature.cjs');
      buildSync({ entryPoints, outfile, format, bundle: true, packages: 'external', tsconfigRaw: {} });
      return node(project, outfile);
    }),
  );
  assert.ok(imported === required, 'The ES module, whose names are shortened, gave another result than CommonJS.');
});
await check('import and require together', () => node(project, 'mixed.js').then(() => {}));
await check('types', () => {
  copyFileSync(join(project, 'types.ts'), join(project, 'types.cts'));
  const options = ['--noEmit', '--strict', '--module', 'node16', '--lib', 'es2022'];
  return tool(project, 'tsc', ...options, 'types.ts', 'types.cts');
});
await check('hello-world', () => checkSize(project));
await check('hello-world, bundled', () => node(project, 'hello.min.js').then(() => {}));

linkPackages(project, ['three', 'ws']);
const programs = join(project, 'programs');
cpSync(join(ROOT, 'examples', 'programs'), programs, { recursive: true });
for (const file of readdirSync(programs).filter((each) => each.endsWith('.ts'))) {
  await check(`examples/programs/${file}`, async () => {
    buildSync({ entryPoints: [join(programs, file)], outdir: programs, format: 'esm' });
    assert.notEqual(await node(programs, file.replace(/\.ts$/, '.js')), '', 'It printed nothing.');
  });
}

await checkInBrowser(project, hash, check);

if (!values['no-git']) {
  await check('a git URL', async () => {
    const clone = await install(`git+${pathToFileURL(repository)}`);
    assert.equal(await node(clone, 'import.js'), hash);
    assert.equal(await node(clone, 'require.cjs'), hash);
  });
}
