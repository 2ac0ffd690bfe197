import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: ['test/**/*.test.ts'],
    tags: [{ name: 'long', description: 'Takes several seconds, and is run by `npm run test:long`.' }],
    testTimeout: 120_000,
    // Vitest's own module runner makes hot loops 7-11 times slower, so Node loads the sources through tsx.
    execArgv: ['--import', 'tsx', ...(mode === 'oldest-three' ? ['--import', './test/three/use-oldest.js'] : [])],
    experimental: { viteModuleRunner: false, nodeLoader: false },
    // Worlds share no state, so test files can share a process and its optimised code.
    isolate: false,
    // By default one core is left idle, which on two cores doubles the time.
    maxWorkers: '100%',
  },
}));
