import { defineConfig } from 'tsup';
import { finishBundle } from './scripts/finish-bundle';
import { foldConstants } from './scripts/fold-constants';
import { restoreConst } from './scripts/restore-const';
import { shortenMembers } from './scripts/shorten-members';

export default defineConfig({
  entry: { index: 'src/index.ts', portable: 'src/portable.ts', three: 'src/three/index.ts' },
  // An add-on imports the core by the package's name, so that a program has one copy of each class.
  external: ['ballast-physics'],
  format: ['esm', 'cjs'],
  target: 'es2022',
  platform: 'neutral',
  // Code splitting makes hot loops 3-5 times slower in CommonJS.
  splitting: false,
  clean: true,
  plugins: [
    {
      name: 'finish-bundle',
      renderChunk(code) {
        const isModule = this.format === 'esm';
        const finished = restoreConst(finishBundle(code, isModule));
        return { code: isModule ? shortenMembers(foldConstants(finished)) : finished };
      },
    },
  ],
  dts: { compilerOptions: { ignoreDeprecations: '6.0', noCheck: true } },
});
