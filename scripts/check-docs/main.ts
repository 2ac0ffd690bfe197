/** npm run check:docs [-- --no-build] [pages or folders]: checks every snippet, link and anchor of the docs. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { addPackage, createProject, linkPackages, ROOT } from '../consumer';
import { checkLinks } from './links';
import { readPage } from './page';
import { checkSnippets, snippetsOf } from './snippets';

const { values, positionals } = parseArgs({ options: { 'no-build': { type: 'boolean' } }, allowPositionals: true });

const under = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((path) => `${folder}/${path}`);

const pages = [...readdirSync(ROOT), ...under('docs'), ...under('examples')]
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.md'))
  .filter((path) => positionals.length === 0 || positionals.some((prefix) => path.startsWith(prefix)))
  .map((path) => readPage(ROOT, path));
if (pages.length === 0) throw new Error(`There is no page under ${positionals.join(' or ')}.`);

const project = createProject();
await addPackage(project, { build: !values['no-build'] });
linkPackages(project, ['three', '@types/three', '@types/node']);

const snippets = pages.flatMap(snippetsOf);
const problems = [...pages.flatMap(checkLinks), ...(await checkSnippets(snippets, project))];
problems.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
for (const { path, line, message } of problems) console.error(`${path}:${line}: ${message.replaceAll('\n', '\n    ')}`);

const marked = (marker: string) => snippets.filter((snippet) => snippet.marker.startsWith(marker)).length;
console.log(
  `${pages.length} pages, ${pages.flatMap(({ links }) => links).length} links, ${snippets.length} snippets ` +
    `(${marked('browser')} only compiled, ${marked('from=')} excerpts): ${problems.length} problems`,
);
if (problems.length > 0) process.exitCode = 1;
