import type { Result } from './race';
import { capitalised } from './report';

const COLORS = ['#1b7f5c', '#d9822b', '#4a78c2', '#a05fb4', '#8a8f98'];
/** Pixels. */
const LEFT = 100;
const TOP = 84;
const PER_RATIO = 64;
const BAR = 10;
const GAP = 10;
/** A longer bar is cut short, and its label tells the rest. */
const MAX_RATIO = 5;
const PANEL_WIDTH = PER_RATIO * MAX_RATIO + 50;
const PANELS = [
  ['total', 'Total time'],
  ['slowest', 'Slowest ten frames'],
] as const;

const text = (x: number, y: number, words: string, more = '') => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const rectangle = (x: number, y: number, length: number, engine: number) =>
  `<rect x="${x}" y="${y}" width="${length}" height="${BAR - 1}" fill="${COLORS[engine % COLORS.length]}"/>`;

function drawBar(left: number, top: number, ratio: number, engine: number): string {
  const length = Math.round(PER_RATIO * Math.min(ratio, MAX_RATIO));
  const figure = engine > 0 ? text(left + length + 4, top + 8, `${ratio.toFixed(1)}×`, 'font-size="10"') : '';
  return rectangle(left, top, length, engine) + figure;
}

/** Two bars for each engine on each scene: its total time, and its slowest block, as multiples of the first engine's. */
export function drawChart(scenes: Map<string, Result[]>): string {
  const labels = [...scenes.values()][0]?.map(({ label }) => capitalised(label)) ?? [];
  const rowHeight = BAR * labels.length + GAP;
  const [width, height] = [LEFT + PANELS.length * PANEL_WIDTH, TOP + rowHeight * scenes.size];
  const legend = labels.map((label, i) => rectangle(LEFT + 100 * i, 32, BAR, i) + text(LEFT + 100 * i + 15, 41, label));
  const heads = PANELS.map(([, head], panel) => text(LEFT + panel * PANEL_WIDTH, TOP - 12, head, 'font-weight="bold"'));
  const rows = [...scenes].map(([scene, results], row) => {
    const top = TOP + row * rowHeight;
    const bars = PANELS.flatMap(([measure], panel) =>
      results.map(({ timing }, i) =>
        timing?.ratio ? drawBar(LEFT + panel * PANEL_WIDTH, top + BAR * i, timing.ratio[measure], i) : '',
      ),
    );
    return text(LEFT - 10, top + (rowHeight - GAP) / 2 + 4, scene, 'text-anchor="end"') + bars.join('');
  });
  const title = `Time as a multiple of Ballast's. Shorter is faster. Bars stop at ${MAX_RATIO}×.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="sans-serif" font-size="13">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    text(LEFT, 20, title),
    ...legend,
    ...heads,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
