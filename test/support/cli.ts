import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { V8_FLAGS } from './v8.ts';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

/** The built command, or with QUARTO_FROM_SOURCE=1 the source, which needs no build after an edit. */
export const CLI = process.env.QUARTO_FROM_SOURCE
  ? [process.execPath, '--import', join(ROOT, 'node_modules/tsx/dist/loader.mjs'), join(ROOT, 'src/cli/main.ts')]
  : [process.execPath, ...V8_FLAGS, join(ROOT, 'dist/cli/main.js')];

const folders = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder, with a space in its path, that is removed after the file's tests. */
export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), 'quarto zero ')));
  return folders.at(-1);
}

/** Starts any program; `done` gives its exit code and output, and `seen` waits for some of that output. */
export function startProgram([program, ...args], { input, env, ...options } = {}) {
  const child = spawn(program, args, { ...options, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);
  let ended = false;
  const done = new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, signal) => {
      ended = true;
      resolve({ code, signal, ...output });
    });
  });
  async function seen(pattern) {
    for (;;) {
      const match = pattern.exec(output.stdout + output.stderr);
      if (match) return match;
      if (ended) throw new Error(`ended without ${pattern}:\n${output.stdout}${output.stderr}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }
  return { child, output, done, seen };
}

export function startCli(args, options) {
  return startProgram([...CLI, ...args], options);
}

export function runCli(args, options) {
  return startCli(args, { input: '', ...options }).done;
}
