/** The pages of an installed package are read where they lie, so their links must lead to files that it holds. */

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { checkLinks } from '../check-docs/links';
import { readPage } from '../check-docs/page';

export function checkPackedLinks(folder: string): string {
  const pages = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.md') && !path.startsWith('node_modules/'))
    .map((path) => readPage(folder, path));
  assert.ok(
    pages.some(({ path }) => path === 'README.md'),
    'The package has no README.',
  );
  const problems = pages.flatMap(checkLinks).map(({ path, line, message }) => `${path}:${line}: ${message}`);
  assert.ok(problems.length === 0, problems.join('\n'));
  return `${pages.flatMap(({ links }) => links).length} in ${pages.length} pages`;
}
