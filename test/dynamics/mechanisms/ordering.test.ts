import { expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { Ordering } from '../../../src/dynamics/mechanisms/ordering';
import { IntList } from '../../../src/math/int-list';

function listOf(numbers) {
  const list = new IntList();
  for (const number of numbers) list.push(number);
  return list;
}

/** Minimum degree by the book, with sets. */
function eliminate(ids, pairs) {
  const left = new Map(ids.map((_, node) => [node, new Set()]));
  const tie = (a, b) => a !== b && left.get(a).add(b) && left.get(b).add(a);
  for (const [a, b] of pairs) tie(a, b);
  const steps = [];
  while (left.size > 0) {
    const [[node, around]] = [...left].sort(([a, p], [b, q]) => p.size - q.size || ids[a] - ids[b]);
    left.delete(node);
    for (const a of around) left.get(a).delete(node);
    for (const a of around) for (const b of around) tie(a, b);
    steps.push({ node, around: [...around] });
  }
  return steps;
}

test.each([0, 1, 5, 20])('a random graph with %s loops gets the order and the fill of minimum degree', (loops) => {
  const random = new Random(loops);
  const below = (count) => Math.floor(random.next() * count);
  const ordering = new Ordering();
  for (let count = 2; count < 50; count++) {
    const ids = Array.from({ length: count }, (_, node) => 1 + node + count * below(9));
    const pairs = Array.from({ length: count - 1 + loops }, (_, i) => (i % (count - 1)) + 1).map((a) => [a, below(a)]);
    expect(ordering.run(listOf(ids), listOf(pairs.flat()))).toBe(-1);
    const steps = eliminate(ids, pairs);
    expect([...ordering.nodes.items.subarray(0, count)]).toEqual(steps.map(({ node }) => node));
    const blocks = steps.flatMap(({ node, around }) => around.map((other) => ordering.blockOf(node, other)));
    expect(blocks.sort((a, b) => a - b)).toEqual(Array.from({ length: ordering.blockCount - 1 }, (_, i) => i + 1));
  }
});
