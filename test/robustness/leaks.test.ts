import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createEverything } from '../support/everything';
import { cube, weightless } from '../support/worlds';

test('nothing outlives a world that is dropped, or that is disposed of while handles are kept', {
  tags: 'long',
}, () => {
  const script = fileURLToPath(new URL('leaks.ts', import.meta.url));
  const output = execFileSync(process.execPath, ['--import', 'tsx', '--expose-gc', script], { encoding: 'utf8' });
  const { isCollected, left } = JSON.parse(output);
  expect(isCollected).toEqual(Array(8).fill(true));
  // Bytes of typed arrays. Those worlds' working space takes twenty times this.
  expect(left.disposed).toBeLessThan(30_000);
  expect(left.collected).toBeLessThan(30_000);
});

test('giving up the shared working space, even from a listener, changes no other world', () => {
  const [calm, disturbed] = [createEverything(), createEverything()];
  const disposeOfAnother = () => {
    const other = weightless();
    other.createBody({ shape: cube() });
    other.dispose();
  };
  disturbed.modifyContacts(disposeOfAnother);
  calm.modifyContacts(() => {});
  for (let i = 0; i < 12; i++) calm.step();
  for (let i = 0; i < 12; i++) {
    disturbed.step();
    disposeOfAnother();
  }
  expect(disturbed.hash()).toBe(calm.hash());
});
