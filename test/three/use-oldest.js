/** Loaded by `npm run test:oldest-three`. From then on every import of three.js gives the oldest release in the peer range. */

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { register } from 'node:module';

const hook = `export const resolve = (name, context, next) => next(name.replace(/^three(?=$|[/])/, 'three-oldest'), context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const { peerDependencies } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const { REVISION } = await import('three');
assert.equal(`>=0.${REVISION}.0`, peerDependencies.three, 'three-oldest must be the oldest release in the peer range.');
