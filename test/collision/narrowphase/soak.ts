/**
 * Drops every pair of shapes at every size, many times over. `npm run soak:shapes -- [drops for each pair and size]`
 * The default of 50 takes minutes, and 3 takes about 12 s.
 */

import { drop, PAIRS, SIZES } from './drop';

const rounds = Number(process.argv[2] ?? 50);

for (const [name, sizes] of Object.entries(SIZES)) {
  const seeds = Array.from({ length: rounds }, (_, round) => 1000 * round);
  const faults = PAIRS.flatMap((pair, i) => seeds.map((seed) => drop(pair, sizes, seed + i))).filter(Boolean);
  console.log(`${name}: ${faults.length} faults in ${rounds * PAIRS.length} drops`);
  for (const fault of faults) console.log(`  ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
