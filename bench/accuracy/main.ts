/** Prints the accuracy table in Markdown. Nothing is timed, so the figures do not depend on the machine. */

import { CommandLine, ENGINE_USAGE, runCommand } from '../command-line';
import { Contender, type Entrant } from '../contender';
import { capitalised, printMarkdown } from '../report';
import { groups, trials } from './trials';

const GROUPS = Object.entries(groups).map(([group, members]) => [group, Object.keys(members)] as const);

const USAGE = `npm run bench:accuracy -- [options]

  --tests a,b      tests, or groups of them (default: all)
${GROUPS.map(([group, members]) => `${' '.repeat(19)}${group}: ${members.join(', ')}`).join('\n')}
${ENGINE_USAGE}`;

function readOptions() {
  const line = new CommandLine(['tests']);
  const chosen = line.list('tests', [...Object.keys(groups), ...Object.keys(trials)]);
  const tests = GROUPS.flatMap(([group, members]) =>
    members.filter((name) => chosen.includes(group) || chosen.includes(name)),
  );
  return { line, tests, entrants: [...line.builds(), ...line.peers()] };
}

/** Each test has a new process, so that an engine which crashes in one still runs the rest. */
async function measure(entrant: Entrant, name: string): Promise<string> {
  const contender = new Contender(entrant);
  try {
    await contender.call('load', entrant.source);
    return await contender.call('tryAccuracy', name);
  } catch (error) {
    console.error(`  ${entrant.label} failed: ${(error as Error).message}`);
    process.exitCode = 1;
    return 'failed';
  } finally {
    await contender.close();
  }
}

await runCommand(USAGE, readOptions, async ({ tests, entrants }) => {
  const rows = [['Test', ...entrants.map(({ label }) => capitalised(label)), 'Aim']];
  for (const name of tests) {
    const cells = await Promise.all(entrants.map((entrant) => measure(entrant, name)));
    // Progress goes to the error stream, so that the output is the table alone.
    console.error(`${name}: ${cells.join(' | ')}`);
    rows.push([trials[name].description, ...cells, trials[name].target]);
  }
  printMarkdown(rows);
});
