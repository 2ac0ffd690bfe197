/** As much of Markdown as the checks need: fenced blocks, headings and links. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Block {
  /** Of the opening fence, from 1. */
  line: number;
  language: string;
  /** What follows the language on the opening fence. */
  marker: string;
  text: string;
}

export interface Page {
  /** The folder of the project, or of an installed package. */
  root: string;
  /** From `root`. */
  path: string;
  blocks: Block[];
  links: { line: number; target: string }[];
  anchors: Set<string>;
}

export interface Problem {
  path: string;
  line: number;
  message: string;
}

const LINK = /\]\(<?([^\s)>]+)>?(?:\s+"[^"]*")?\)|\b(?:src|href)="([^"]+)"|^\[[^\]^]+\]:\s+(\S+)/g;

/** The anchor that GitHub gives a heading. */
const anchorOf = (heading: string) =>
  heading
    .replace(/\]\([^)]*\)/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .replace(/\s/g, '-');

export function readPage(root: string, path: string): Page {
  const page: Page = { root, path, blocks: [], links: [], anchors: new Set() };
  const lines = readFileSync(join(root, path), 'utf8').split(/\r?\n/);
  for (let i = 0; i < lines.length; i++) {
    const line = i + 1;
    const opening = /^(\s*)(`{3,}|~{3,})\s*([^\s`]*)([^`]*)$/.exec(lines[i]);
    if (opening) {
      const [, indent, fence, language, marker] = opening;
      let text = '';
      while (++i < lines.length && !lines[i].trim().startsWith(fence)) text += `${lines[i].slice(indent.length)}\n`;
      page.blocks.push({ line, language, marker: marker.trim(), text });
      continue;
    }
    const heading = /^#{1,6}\s+(.*\S)/.exec(lines[i]);
    if (heading) {
      const anchor = anchorOf(heading[1]);
      let unique = anchor;
      for (let n = 1; page.anchors.has(unique); n++) unique = `${anchor}-${n}`;
      page.anchors.add(unique);
    }
    const prose = lines[i].replace(/`[^`]*`/g, '');
    for (const match of prose.matchAll(LINK)) page.links.push({ line, target: match[1] ?? match[2] ?? match[3] });
  }
  return page;
}
