/** The multiplayer program's server, and a player for its page. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import type { Page } from 'playwright-core';

/** Runs the server from a project's copy of the programs, on a free port of loopback, for as long as `use` takes. */
export async function withGameServer(project: string, use: (port: string) => Promise<void>): Promise<void> {
  const outfile = join(project, 'game-server.js');
  const entryPoints = [join(project, 'programs', 'multiplayer', 'server.ts')];
  buildSync({ entryPoints, outfile, bundle: true, packages: 'external', format: 'esm' });
  const env = { ...process.env, HOST: '127.0.0.1', PORT: '0' };
  const server = spawn(process.execPath, [outfile], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit').then(() => Promise.reject(new Error('The server ended.')));
  const played = once(server.stdout, 'data').then(([line]) => use(String(line).trim().split(':').at(-1) ?? ''));
  await Promise.race([ended, played]).finally(() => server.kill());
}

/** Joins, and runs ten metres or more to the right. */
export async function playMultiplayer(page: Page): Promise<void> {
  await page.waitForSelector('text=/At 0, 0\\. [1-9]\\d+ things near/');
  await page.keyboard.down('d');
  await page.waitForSelector('text=/At [1-9]\\d+, 0\\./');
  await page.keyboard.up('d');
}
