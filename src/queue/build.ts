// Two commits may share a package version and still play different games, so machines are matched by their code.
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '../node/hash.ts';

/** All that a job's games, and their way to the trainer, depend on. */
const FOLDERS = ['base', 'device', 'env', 'mcts', 'methods', 'model', 'node', 'queue', 'train'];

/** A short hash of the modules under `root`, whatever the system's line ends and separators. */
export function buildOf(root: string, extension: string): string {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => extname(name) === extension)
      .map((name) => `${folder}/${name.replaceAll(sep, '/')}`),
  );
  const texts = files.sort().map((file) => readFileSync(join(root, file), 'utf8').replaceAll('\r\n', '\n'));
  return sha256(texts.join('\0')).slice(0, 12);
}

export const BUILD = buildOf(fileURLToPath(new URL('..', import.meta.url)), extname(fileURLToPath(import.meta.url)));
