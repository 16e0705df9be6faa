import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';
import { V8_FLAGS } from './test/support/v8.ts';

const [SOURCE, BUILT] = ['src', 'dist'].map((folder) => join(import.meta.dirname, folder));

/** Tests name the source, and get what was built from it: Node runs that much faster than Vitest and tsx run the source. */
const builtForSource: Plugin = {
  name: 'built-for-source',
  enforce: 'pre',
  resolveId(id: string, importer?: string): string | undefined {
    if (!importer || !id.startsWith('.')) return undefined;
    const inSource = relative(SOURCE, resolve(dirname(importer), id));
    if (inSource.startsWith('..')) return undefined;
    const built = join(BUILT, inSource.replace(/\.ts$/, '.js'));
    return existsSync(built) ? built : undefined;
  },
};

/** The folders whose tests start no command, training run, server or browser. Any other folder is slow. */
const QUICK = 'test/{config,env,mcts,methods,model,node}/**/*.test.ts';

export default defineConfig({
  plugins: process.env.QUARTO_FROM_SOURCE ? [] : [builtForSource],
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: [QUICK] } },
      { extends: true, test: { name: 'slow', include: ['test/**/*.test.ts'], exclude: [QUICK] } },
    ],
    setupFiles: ['test/support/setup.ts'],
    server: { deps: { external: [new RegExp(BUILT.replace(/\W/g, '.'))] } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    execArgv: V8_FLAGS,
  },
});
