// A checkpoint is a folder named after its iteration. Its checkpoint.json holds the checksum of every other file.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, requireVersion } from '../base/errors.ts';
import { partialPath, reasonOf, rename } from '../node/files.ts';
import { sha256 } from '../node/hash.ts';

export const MANIFEST = 'checkpoint.json';
const FORMAT = 'quarto-zero-checkpoint';
const FORMAT_VERSION = 1;

/** Damage, after which an earlier checkpoint is worth trying. */
class DamagedError extends InputError {}

export interface Manifest<Details> {
  readonly details: Details;
  readonly checksums: Readonly<Record<string, string>>;
}

/** Whether the error proves that the file is not there, as a lack of permission or a failing disk does not. */
function isAbsence(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** The names in a folder, or none if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isAbsence(error)) return [];
    throw new InputError(`cannot read ${folder}: ${reasonOf(error)}`);
  }
}

/** The iteration that a checkpoint, or a model in its place, says that it is. Damage is left for its reader to find. */
function statedIteration(folder: string): number | undefined {
  try {
    if (existsSync(join(folder, MANIFEST))) return readManifest<{ iteration: number }>(folder).details.iteration;
    return JSON.parse(readPart(folder, 'model.json').toString()).userDefinedMetadata.run.iteration;
  } catch {
    return undefined;
  }
}

/** Whether RUN/N is the run's own iteration N. People keep copies, and files of their own, under numbers too. */
export function isIterationOf(run: string, iteration: number): boolean {
  const folder = join(run, String(iteration));
  const stated = statedIteration(folder);
  if (stated !== undefined) return stated === iteration;
  try {
    const names = readdirSync(folder);
    return names.length === 0 || names.some((name) => [MANIFEST, 'model.json', 'weights.bin'].includes(name));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOTDIR';
  }
}

/** The names in a folder that are numbers, in ascending order. */
export function numbersIn(folder: string): number[] {
  return namesIn(folder)
    .filter((name) => /^[1-9]\d{0,14}$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);
}

/** The iterations that a run's folder holds, in ascending order; none if it is no run. */
export function runIterations(folder: string): number[] {
  return numbersIn(folder).filter((iteration) => isIterationOf(folder, iteration));
}

export function readPart(folder: string, name: string): Buffer {
  const path = join(folder, name);
  try {
    return readFileSync(path);
  } catch (error) {
    if (isAbsence(error)) throw new DamagedError(`${path} is missing`);
    throw new InputError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

export function readManifest<Details>(folder: string): Manifest<Details> {
  const text = readPart(folder, MANIFEST).toString();
  let stored: { format?: string; formatVersion?: number; checksum?: string } & Manifest<Details>;
  try {
    stored = { ...JSON.parse(text.trim()) };
  } catch {
    throw new DamagedError(`${folder} is damaged: ${MANIFEST} is not JSON`);
  }
  const { checksum, ...body } = stored;
  if (checksum !== sha256(JSON.stringify(body)))
    throw new DamagedError(`${folder} is damaged: ${MANIFEST} fails its checksum`);
  if (body.format !== FORMAT) throw new InputError(`${folder} is not a checkpoint of quarto-zero`);
  requireVersion(folder, body.formatVersion, FORMAT_VERSION);
  return body;
}

export function readChecked(folder: string, manifest: Manifest<unknown>, name: string): Buffer {
  const bytes = readPart(folder, name);
  if (sha256(bytes) === manifest.checksums[name]) return bytes;
  // Git and editors on Windows change the line ends of text, and may add a byte-order mark.
  const mended = name.endsWith('.json') && Buffer.from(new TextDecoder().decode(bytes).replaceAll('\r\n', '\n'));
  if (mended && sha256(mended) === manifest.checksums[name]) return mended;
  throw new DamagedError(`${folder} is damaged: ${name} fails its checksum`);
}

/** The folder appears whole or not at all. */
export function writeCheckpoint(
  folder: string,
  details: unknown,
  files: Readonly<Record<string, string | Uint8Array>>,
): void {
  const partial = partialPath(folder);
  const checksums = Object.fromEntries(Object.entries(files).map(([name, data]) => [name, sha256(data)]));
  const body = { format: FORMAT, formatVersion: FORMAT_VERSION, details, checksums };
  const manifest = `${JSON.stringify({ ...body, checksum: sha256(JSON.stringify(body)) }, null, 1)}\n`;
  try {
    mkdirSync(partial, { recursive: true });
    for (const [name, data] of Object.entries({ ...files, [MANIFEST]: manifest }))
      writeFileSync(join(partial, name), data, { flush: true });
    rename(partial, folder);
  } catch (error) {
    rmSync(partial, { recursive: true, force: true });
    throw new Error(`cannot write ${folder}: ${reasonOf(error)}. The earlier checkpoints are intact`);
  }
}

/** What `read` makes of the first of these iterations that is intact. Each damaged one is named to `warn`. */
export function firstIntact<T>(
  run: string,
  iterations: readonly number[],
  read: (folder: string) => T,
  warn: (message: string) => void,
): T | undefined {
  for (const iteration of iterations) {
    try {
      return read(join(run, String(iteration)));
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      warn(`${error.message}; passing over it`);
    }
  }
  return undefined;
}
