import type { Result } from './race';

/** Prints rows in columns. The first column, and the last if it is `prose`, are aligned left and the rest right. */
export function printTable(rows: string[][], prose = false): void {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const isLeft = (column: number) => column === 0 || (prose && column === widths.length - 1);
  for (const row of rows) {
    const cells = row.map((cell, column) =>
      isLeft(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]),
    );
    console.log(`  ${cells.join('  ')}`.trimEnd());
  }
}

/** Prints a Markdown table whose first row is its head. */
export function printMarkdown([head, ...rows]: string[][]): void {
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}

export const capitalised = (label: string): string =>
  label === 'crashcat' ? label : label[0].toUpperCase() + label.slice(1);

const milliseconds = (time: number) => time.toFixed(time < 1 ? 3 : 2);
const times = (ratio: number) => `${ratio.toFixed(2)}×`;

export function printScene(results: Result[]): void {
  const rows = results.map(({ label, timing, error }, i) => {
    if (!timing) return [label, '', '', '', '', error ? 'FAILED' : 'lacks a feature that the scene needs'];
    const { ratio } = timing;
    const comparison = ratio && i > 0 ? [times(ratio.total), times(ratio.slowest)] : ['', ''];
    return [label, milliseconds(timing.mean), milliseconds(timing.slowest), ...comparison, timing.sanity];
  });
  const head = ['', 'ms a frame', 'in slowest block', `total ÷ ${results[0].label}`, 'slowest ÷', 'sanity'];
  printTable([head, ...rows], true);
  for (const { label, timing, error } of results) {
    if (error) console.log(`  ${label} failed: ${error}`);
    if (!timing?.phases) continue;
    const phases = Object.entries(timing.phases).map(([phase, time]) => `${phase} ${time.toFixed(3)}`);
    console.log(`  ${label}, mean ms by phase: ${phases.join(', ')}`);
  }
}

export function printSummary(scenes: Map<string, Result[]>): void {
  const [first, ...others] = [...scenes.values()][0].map(({ label }) => capitalised(label));
  console.log(
    `\nOver all frames / in the slowest block. The others are multiples of ${first}'s time: above 1 they are slower.\n`,
  );
  const rows = [...scenes].map(([scene, results]) => [
    scene,
    ...results.map(({ timing, error }, i) => {
      if (!timing) return error ? 'failed' : '–';
      const { mean, slowest, ratio } = timing;
      return ratio && i > 0
        ? `${times(ratio.total)} / ${times(ratio.slowest)}`
        : `${milliseconds(mean)} / ${milliseconds(slowest)} ms`;
    }),
  ]);
  printMarkdown([['Scene', first, ...others], ...rows]);
}
