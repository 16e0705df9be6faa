// Builds into dist/bot what every `bot` export holds: `quarto-zero/browser` as plain modules, and its declarations.
// It needs dist/browser.d.ts, and the workers from build-web.ts.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'vite';
import { BUNDLED, noticesFor } from './notices.ts';

await build({
  configFile: false,
  publicDir: false,
  logLevel: 'warn',
  plugins: [
    {
      name: 'inside',
      enforce: 'pre',
      resolveId: (id) => (id === './inside.ts' ? { id: './inside.js', external: true } : undefined),
    },
  ],
  build: {
    outDir: 'dist/bot/package',
    lib: { entry: 'src/browser.ts', formats: ['es'] },
    rolldownOptions: {
      makeAbsoluteExternalsRelative: false,
      output: { entryFileNames: 'index.js', chunkFileNames: 'solver.js' },
    },
  },
});

const copied = new Set<string>();

/** With all that it imports. */
function copyDeclarations(module: string): void {
  if (copied.has(module)) return;
  copied.add(module);
  const text = readFileSync(`dist/${module}.d.ts`, 'utf8').replace(/from '(\..*)\.[jt]s'/g, (_, path: string) => {
    copyDeclarations(join(dirname(module), path));
    return `from '${path}.js'`;
  });
  mkdirSync(`dist/bot/package/types/${dirname(module)}`, { recursive: true });
  writeFileSync(`dist/bot/package/types/${module}.d.ts`, text);
}

copyDeclarations('browser');
writeFileSync('dist/bot/package/index.d.ts', "export * from './types/browser.js';\n");
writeFileSync('dist/bot/package/NOTICES.txt', noticesFor(BUNDLED.play));
