/**
 * Chooses the local that holds each value of a WebAssembly function. Runs at build time, and only to make the module small.
 *
 * A value always takes the local that fell free most recently. `local-queue.ts` expects that, and then needs next to no
 * room to say which it is.
 *
 * It works on the text format, which has one instruction to a line.
 */

import binaryen from 'binaryen';

/** A stretch of code that may be skipped or repeated, and the line at which it ends. */
interface Scope {
  isLoop: boolean;
  end: number;
}

interface Access {
  line: number;
  local: string;
  isWrite: boolean;
  /** Those that it lies in, from the outside in. */
  scopes: Scope[];
}

function listAccesses(lines: string[]): Access[] {
  const accesses: Access[] = [];
  const open: Scope[] = [];
  for (const [line, text] of lines.entries()) {
    const [word, local] = text.trim().split(' ');
    if (word === 'end' || word === 'else') (open.pop() as Scope).end = line;
    if (['block', 'loop', 'if', 'else'].includes(word)) open.push({ isLoop: word === 'loop', end: 0 });
    if (word.startsWith('local.')) accesses.push({ line, local, isWrite: word !== 'local.get', scopes: [...open] });
  }
  return accesses;
}

/** For each local that is written once, before it can be read: the last line at which its value is needed. */
function findLives(accesses: Access[]): Map<string, number> {
  const firsts = new Map<string, Access>();
  const lives = new Map<string, number>();
  for (const access of accesses) {
    const { line, local, isWrite, scopes } = access;
    const first = firsts.get(local);
    if (!first) {
      firsts.set(local, access);
      if (isWrite) lives.set(local, line);
    } else if (isWrite || first.scopes.some((scope, depth) => scopes[depth] !== scope)) lives.delete(local);
    else if (lives.has(local)) {
      // A value from outside a loop is read again on the next round.
      lives.set(local, scopes.slice(first.scopes.length).find(({ isLoop }) => isLoop)?.end ?? line);
    }
  }
  return lives;
}

function reuseInFunction(text: string): string {
  const lines = text.split('\n');
  const types = new Map([...text.matchAll(/\(local (\S+) (\w+)\)/g)].map(([, local, type]) => [local, type]));
  const accesses = listAccesses(lines);
  const lives = findLives(accesses);
  const homes = new Map<string, string>();
  /** The locals in use, with the line until which each is needed. The last to be touched comes last. */
  const busy = new Map<string, number>();
  for (const { line, local } of accesses) {
    const life = lives.get(local);
    if (life === undefined || !types.has(local)) continue;
    const isFree = ([home, until]: [string, number]) => until < line && types.get(home) === types.get(local);
    const home = homes.get(local) ?? [...busy].reverse().find(isFree)?.[0] ?? local;
    homes.set(local, home);
    busy.delete(home);
    busy.set(home, life);
    lines[line] = lines[line].replace(local, () => home);
  }
  // They are declared in the order in which they are first used, and those that are left unused are dropped.
  const used = new Set(listAccesses(lines).map(({ local }) => local));
  const declarations = [...used]
    .filter((local) => types.has(local))
    .map((local) => `(local ${local} ${types.get(local)})`);
  const isDeclaration = (line: string) => line.trimStart().startsWith('(local ');
  const first = lines.findIndex(isDeclaration);
  return lines.flatMap((line, i) => (i === first ? declarations : isDeclaration(line) ? [] : line)).join('\n');
}

/** Disposes of the module, and returns another that does the same. */
export function reuseLocals(module: binaryen.Module): binaryen.Module {
  // First every value gets a local of its own.
  module.runPasses(['ssa-nomerge']);
  const functions = module.emitStackIR().split(/^(?= \(func )/m);
  const result = binaryen.parseText(functions.map(reuseInFunction).join(''));
  result.setFeatures(module.getFeatures());
  module.dispose();
  return result;
}
