import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { scenes } from '../../examples/scenes';
import { type Page, type Problem, readPage } from './page';

const PLAYGROUND = /^http:\/\/localhost:\d+\/[^#]*#(.+)/;

/** Says what is wrong with a link, if anything. Other sites are not visited. */
function faultOf(page: Page, target: string): string | undefined {
  const scene = PLAYGROUND.exec(target)?.[1];
  if (scene) return scenes.some(({ name }) => name === scene) ? undefined : 'the playground has no such scene';
  if (/^[a-z][a-z+.-]*:/i.test(target)) return undefined;
  const [file, anchor] = decodeURI(target).split('#');
  const path = file ? posix.join(posix.dirname(page.path), file) : page.path;
  if (path.startsWith('..') || !existsSync(join(page.root, path))) return 'there is no such file';
  if (anchor === undefined) return undefined;
  if (!path.endsWith('.md')) return 'line numbers go stale, so link to the whole file';
  return readPage(page.root, path).anchors.has(anchor) ? undefined : 'the page has no such heading';
}

export function checkLinks(page: Page): Problem[] {
  return page.links.flatMap(({ line, target }) => {
    const fault = faultOf(page, target);
    return fault ? [{ path: page.path, line, message: `${target}: ${fault}` }] : [];
  });
}
