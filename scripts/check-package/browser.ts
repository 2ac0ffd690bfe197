/** The installed package in Chromium: from an import map, in a worker, under a strict policy, and through Vite. */

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import * as vite from 'vite';
import { launchChromium } from '../chromium';
import { playMultiplayer, withGameServer } from './multiplayer';

const HOST = '127.0.0.1';
/** Milliseconds. */
const PATIENCE = 120_000;

const IMPORT_MAP = `<script type="importmap">
  { "imports": { "ballast-physics": "./node_modules/ballast-physics/dist/index.js" } }</script>`;
const STRICT_POLICY = `<meta http-equiv="Content-Security-Policy" content="script-src 'self'">`;

export type Check = (name: string, body: () => Promise<unknown> | unknown) => Promise<void>;

function serve(folder: string) {
  return createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '', `http://${HOST}`);
    try {
      const body = readFileSync(join(folder, pathname));
      response
        .writeHead(200, { 'content-type': pathname.endsWith('.html') ? 'text/html' : 'text/javascript' })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  }).listen(0, HOST);
}

/** Every page of the app logs the hash of its game, which must be `hash`. */
export async function checkInBrowser(project: string, hash: string, check: Check): Promise<void> {
  const writePage = (name: string, script: string, head = '') => {
    const html = `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="./${script}"></script>`;
    writeFileSync(join(project, `${name}.html`), html);
  };
  writePage('import-map', 'import.js', IMPORT_MAP);
  writePage('worker', 'in-worker.js');
  writePage('strict', 'strict.js', STRICT_POLICY);
  writePage('index', 'import.js');

  const browser = await launchChromium();
  const server = serve(project);
  await once(server, 'listening');
  const origin = `http://${HOST}:${(server.address() as AddressInfo).port}`;

  /** Opens a page and watches it. Any error in the page fails. */
  async function visit(url: string, watch: (page: Page) => Promise<void>) {
    const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
    page.setDefaultTimeout(PATIENCE);
    const failure = new Promise((_, reject) => {
      page.on('pageerror', reject);
      page.on('console', (message) => message.type() === 'error' && reject(new Error(message.text())));
    });
    await Promise.race([failure, Promise.all([watch(page), page.goto(url)])]).finally(() => page.close());
  }
  const play = (url: string) =>
    visit(url, async (page) => {
      const message = await page.waitForEvent('console', (each) => each.type() === 'log');
      assert.equal(message.text(), hash);
    });
  const config = { root: project, base: './', configFile: false, logLevel: 'error' } as const;

  try {
    await check('an import map', () => play(`${origin}/import-map.html`));
    await check('a worker', () => play(`${origin}/worker.html`));
    await check('no WebAssembly and no eval', () => play(`${origin}/strict.html`));
    await check("Vite's build", async () => {
      const programs = ['three-page', 'multiplayer'].map((name) => `programs/${name}/index.html`);
      const input = ['index.html', 'worker.html', ...programs].map((page) => join(project, page));
      await vite.build({ ...config, build: { outDir: 'site', rolldownOptions: { input } } });
      await play(`${origin}/site/index.html`);
      await play(`${origin}/site/worker.html`);
    });
    await check("Vite's development server", async () => {
      const optimizeDeps = { entries: ['index.html'] };
      const development = await vite.createServer({ ...config, optimizeDeps, server: { host: HOST, port: 0 } });
      await development.listen();
      await play(development.resolvedUrls?.local[0] ?? '').finally(() => development.close());
    });
    await check('examples/programs/three-page', () =>
      visit(`${origin}/site/programs/three-page/index.html`, async (page) => {
        await page.waitForSelector('text=/[1-9]\\d* asleep/');
      }),
    );
    await check('examples/programs/multiplayer', () =>
      withGameServer(project, (port) =>
        visit(`${origin}/site/programs/multiplayer/index.html?port=${port}&delay=150`, playMultiplayer),
      ),
    );
  } finally {
    server.close();
    await browser.close();
  }
}
