/** What the speed and the accuracy commands share: reading options, choosing engines, and getting them ready. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { buildPackage, installDependencies } from '../scripts/project.js';
import type { Entrant } from './contender';
import { peers } from './engines/peers';

const PEERS = Object.keys(peers);

export const ENGINE_USAGE = `\
  --engines a,b    peers to run beside Ballast: ${PEERS.join(', ')}, or none
                   (default: all, but multibodies are not timed; none with --against)
  --against PATH   another checkout of Ballast, already built, or a build's index.js, to run on this checkout's scenes
  --no-build       measure dist/ as it is
  --help`;

/** The entry point of the build at `path`. Another checkout is never written to, so its build must be up to date. */
function findBuild(path: string): string {
  if (!existsSync(path)) throw new Error(`--against: there is no file or folder ${path}`);
  if (!statSync(path).isDirectory()) return path;
  const [entry, sources] = [join(path, 'dist', 'index.js'), join(path, 'src')];
  if (!existsSync(entry)) throw new Error(`--against: there is no ${entry}. Run "npm run build" there.`);
  const files = existsSync(sources) ? readdirSync(sources, { recursive: true, encoding: 'utf8' }) : [];
  const isNewer = (file: string) => statSync(join(sources, file)).mtimeMs > statSync(entry).mtimeMs;
  // Every test run writes the generated kernels anew.
  const changed = files.find((file) => file.endsWith('.ts') && !file.includes('generated') && isNewer(file));
  if (changed) throw new Error(`--against: ${entry} is older than src/${changed}. Run "npm run build" there.`);
  return entry;
}

/** Every method throws, with a message for the user, if its option is wrong. */
export class CommandLine {
  private readonly values: Record<string, unknown>;

  /** Takes the names of the command's own options: those that have a value, and those that do not. */
  constructor(valued: string[], flags: string[] = []) {
    const options = Object.fromEntries([
      ...[...valued, 'engines', 'against'].map((name) => [name, { type: 'string' }]),
      ...[...flags, 'no-build', 'help'].map((name) => [name, { type: 'boolean' }]),
    ]);
    this.values = parseArgs({ options }).values;
  }

  has(option: string): boolean {
    return this.values[option] !== undefined;
  }

  /** Names separated by commas. */
  list<Name extends string>(option: string, known: readonly Name[], fallback = known): Name[] {
    if (!this.has(option)) return [...fallback];
    return `${this.values[option]}`.split(',').map((name) => {
      const choice = known.find((candidate) => candidate === name);
      if (!choice) throw new Error(`--${option}: "${name}" is not one of ${known.join(', ')}`);
      return choice;
    });
  }

  positive(option: string): number | undefined {
    if (!this.has(option)) return undefined;
    const value = Number(this.values[option]);
    if (value > 0 && value < Infinity) return value;
    throw new Error(`--${option}: "${this.values[option]}" is not a positive number`);
  }

  /** npm runs scripts from the package's root, and says in INIT_CWD where the user was. */
  path(option: string): string | undefined {
    return this.has(option) ? resolve(process.env.INIT_CWD ?? '.', `${this.values[option]}`) : undefined;
  }

  /** This build of Ballast, and then the one to race it against, if any. */
  builds(): Entrant[] {
    const current = { label: 'ballast', source: new URL('../dist/index.js', import.meta.url).href };
    const path = this.path('against');
    return path ? [current, { label: 'other build', source: pathToFileURL(findBuild(path)).href }] : [current];
  }

  peers(usual = PEERS): Entrant[] {
    const names = this.list('engines', [...PEERS, 'none'], this.has('against') ? [] : usual);
    return names.filter((name) => name !== 'none').map((name) => ({ label: name, source: name }));
  }
}

/** Prints the usage if it is asked for or the options are wrong. Otherwise installs, builds and calls `run`. */
export async function runCommand<Options extends { line: CommandLine }>(
  usage: string,
  readOptions: () => Options,
  run: (options: Options) => Promise<void>,
): Promise<void> {
  let options: Options;
  try {
    options = readOptions();
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`);
    process.exit(2);
  }
  if (options.line.has('help')) return console.log(usage);
  if (options.line.peers().length > 0) installDependencies('bench');
  if (!options.line.has('no-build')) buildPackage();
  await run(options);
}
