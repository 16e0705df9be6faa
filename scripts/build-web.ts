// Builds the play page into dist/site, and the workers of quarto-zero/browser into modules that hold them as strings.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type InlineConfig, type Plugin, type Rolldown } from 'vite';
import { RULE_SETS } from '../src/env/rules.ts';
import { sha256 } from '../src/node/hash.ts';
import { BUNDLED, noticesFor, TFJS_NOTICE } from './notices.ts';

const COMMON: InlineConfig = { configFile: false, publicDir: false, logLevel: 'warn' };
const TFJS_WASM = 'node_modules/@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm';

/** Without hashes in the names, an export that replaces another leaves no stale files. So the hash goes in the addresses. */
function stampAssets(): void {
  const names = readdirSync('dist/site/assets');
  const stamp = sha256(names.map((name) => readFileSync(`dist/site/assets/${name}`, 'utf8')).join()).slice(0, 12);
  for (const file of ['dist/site/index.html', 'dist/site/assets/index.js']) {
    const text = readFileSync(file, 'utf8');
    const stamped = text.replace(/\b(index\.(js|css)|worker\.js)(?=["`])/g, `$1?v=${stamp}`);
    if (stamped === text) throw new Error(`${file} names no asset to stamp`);
    writeFileSync(file, stamped);
  }
}

async function buildPage(): Promise<void> {
  const output = { entryFileNames: 'assets/[name].js', assetFileNames: 'assets/[name][extname]' };
  await build({
    ...COMMON,
    root: 'src/web/play',
    base: './',
    worker: { rolldownOptions: { output } },
    build: { outDir: resolve('dist/site'), emptyOutDir: true, modulePreload: false, rolldownOptions: { output } },
  });
  stampAssets();
  writeFileSync('dist/site/assets/notices.txt', noticesFor(BUNDLED.play));
}

async function buildTensors(): Promise<void> {
  const output = { format: 'iife', entryFileNames: 'tensors.js', comments: false } as const;
  await build({
    ...COMMON,
    // TF.js's wasm back end names Node's modules, which it does not load in a browser.
    logLevel: 'error',
    build: { outDir: 'dist/site/tensors', rolldownOptions: { input: 'src/web/play/tensors.ts', output } },
  });
  copyFileSync(TFJS_WASM, `dist/site/tensors/${basename(TFJS_WASM)}`);
  writeFileSync('dist/site/tensors/notices.txt', `${TFJS_NOTICE}\n${noticesFor(BUNDLED.tensors)}`);
}

const withoutSolver: Plugin = {
  name: 'without-solver',
  load: (id) => (id.endsWith('/solver/wasm.generated.ts') ? "export const WASM_BASE64 = '';" : undefined),
};

async function workerSource(name: string, config: InlineConfig): Promise<string> {
  const output = { format: 'iife', comments: false } as const;
  const worker = (await build({
    ...COMMON,
    ...config,
    build: { write: false, rolldownOptions: { input: `src/web/bot/${name}.ts`, output } },
  })) as Rolldown.RolldownOutput;
  return worker.output[0].code;
}

async function buildWorker(name: string, plugins: Plugin[], more = ''): Promise<void> {
  const source = JSON.stringify(await workerSource(name, { plugins }));
  writeFileSync(`src/web/bot/${name}.generated.ts`, `export const WORKER_SOURCE: string = ${source};\n${more}`);
}

async function buildTensorWorker(): Promise<void> {
  const define = { TFJS_WASM: JSON.stringify(readFileSync(TFJS_WASM, 'base64')) };
  const source = await workerSource('tensor-worker', { logLevel: 'error', plugins: [withoutSolver], define });
  mkdirSync('dist/bot', { recursive: true });
  writeFileSync('dist/bot/tensor-worker.js', source);
}

// A tfjs export has no opening book, so the bot's solver brings its own.
const books = Object.fromEntries(RULE_SETS.map((rules) => [rules, readFileSync(`data/book-${rules}.bin`, 'base64')]));

await buildPage();
await buildTensors();
await buildTensorWorker();
await buildWorker('worker', [withoutSolver]);
await buildWorker('solver-worker', [], `export const BOOKS: Record<string, string> = ${JSON.stringify(books)};\n`);
