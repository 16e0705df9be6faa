// A dataset is an .npz file of four arrays. Its version and rules are in the zip's comment, which NumPy passes over.
import { appendFileSync, closeSync, openSync, readSync, rmSync, statfsSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { FileEntry } from '@zip.js/zip.js';
import { bytesOf } from '../base/bytes.ts';
import { InputError, located, locatedAsync, quote, requireVersion } from '../base/errors.ts';
import { ENCODING, STATE_SHAPE } from '../env/encoding.ts';
import { ACTIONS } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { sizeOf } from '../model/graph.ts';
import { SAMPLE_BYTES, SAMPLE_WORDS } from '../model/sample.ts';
import { readRow, rowsOf } from '../model/sample-rows.ts';
import { fillAtomically, partialPath, reasonOf } from '../node/files.ts';
import { type NpyArray, npyHeader, openNpy } from './npy.ts';
import { type NewEntry, readZip, writeZip } from './zip.ts';

const FORMAT = 'quarto-zero-dataset';
const FORMAT_VERSION = 1;
/** This many rows take about 1 GB of memory as samples. */
export const MAX_ROWS = 20_000_000;
const ROWS_AT_ONCE = 4096;

const ARRAYS = {
  state: { dtype: '<f4', bytes: 4, shape: STATE_SHAPE },
  mask: { dtype: '|b1', bytes: 1, shape: [ACTIONS] },
  policy: { dtype: '<f4', bytes: 4, shape: [ACTIONS] },
  value: { dtype: '<f4', bytes: 4, shape: [3] },
} as const;
type Name = keyof typeof ARRAYS;
const NAMES = Object.keys(ARRAYS) as Name[];

export function isDatasetPath(path: string): boolean {
  return /\.npz$/i.test(path);
}

export interface DatasetSource {
  readonly rules: Rules;
  readonly rows: number;
  /** These hold `rows` samples in all. */
  readonly parts: Iterable<Int32Array> | AsyncIterable<Int32Array>;
}

/** Refuses a dataset of this many rows if we could not read it back, or if the disk has no room for it. */
export function requireFits(path: string, rows: number): void {
  if (rows > MAX_ROWS)
    throw new InputError(`cannot write ${path}: it would have ${rows} rows or more, and the limit is ${MAX_ROWS}`);
  const bytes = rows * NAMES.reduce((sum, name) => sum + ARRAYS[name].bytes * sizeOf(ARRAYS[name].shape), SAMPLE_BYTES);
  const { bavail, bsize, blocks } = statfsSync(dirname(path));
  // Some file systems report no size at all.
  if (blocks === 0 || bytes <= bavail * bsize) return;
  const [needed, free] = [bytes, bavail * bsize].map((size) => Math.round(size / 1e6));
  throw new InputError(`cannot write ${path}: it needs ${needed} MB or more, and the disk has ${free} MB free`);
}

function arrayEntry(name: Name, rows: number, parts: DatasetSource['parts']): NewEntry {
  const { dtype, bytes, shape } = ARRAYS[name];
  const header = npyHeader(dtype, [rows, ...shape]);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield header;
    for await (const samples of parts) yield bytesOf(rowsOf(samples)[name]);
  }
  return { name: `${name}.npy`, size: header.length + rows * bytes * sizeOf(shape), chunks: chunks() };
}

/**
 * Opens a file with no name, which the system frees however the process ends. It is beside `path`, as /tmp may be
 * memory. Both calls are synchronous, so that no signal's listener can run while the file has a name.
 */
function openScratch(path: string): number {
  const name = partialPath(`${path}.samples`);
  const file = openSync(name, 'w+');
  rmSync(name);
  return file;
}

function* samplesIn(file: number): Generator<Int32Array> {
  for (let position = 0; ; ) {
    const samples = new Int32Array(ROWS_AT_ONCE * SAMPLE_WORDS);
    const bytesRead = readSync(file, samples, { position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield samples.subarray(0, bytesRead / samples.BYTES_PER_ELEMENT);
  }
}

/** The file appears whole or not at all. */
export async function writeDataset(
  path: string,
  { rules, rows, parts }: DatasetSource,
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  requireFits(path, rows);
  const comment = JSON.stringify({ format: FORMAT, formatVersion: FORMAT_VERSION, rules, encoding: ENCODING });
  // A zip holds one array after another. The first is written as the samples come, and they wait on disk for the others.
  async function* arriving(scratch: number): AsyncGenerator<Int32Array> {
    let done = 0;
    for await (const part of parts) {
      for (let at = 0; at < part.length; at += ROWS_AT_ONCE * SAMPLE_WORDS) {
        const samples = part.subarray(at, at + ROWS_AT_ONCE * SAMPLE_WORDS);
        appendFileSync(scratch, bytesOf(samples));
        yield samples;
        done += samples.length / SAMPLE_WORDS;
        onProgress?.(done, rows);
      }
    }
  }
  await fillAtomically(path, async (file) => {
    const scratch = openScratch(path);
    const entries = NAMES.map((name, index) => arrayEntry(name, rows, (index === 0 ? arriving : samplesIn)(scratch)));
    await writeZip(file, entries, comment).finally(() => closeSync(scratch));
  });
}

/** A file that NumPy wrote has no comment, and is taken to have the run's rules. */
function checkComment(comment: string, rules: Rules): void {
  let stored: { format?: unknown; formatVersion?: unknown; rules?: unknown };
  try {
    stored = { ...JSON.parse(comment) };
  } catch {
    return;
  }
  if (stored.format !== FORMAT) return;
  requireVersion('it', stored.formatVersion, FORMAT_VERSION);
  if (stored.rules !== rules)
    throw new InputError(`it has the ${stored.rules} rules, but the run has the ${rules} ones`);
}

async function openArray(entries: readonly FileEntry[], name: Name, rows?: number): Promise<NpyArray> {
  const entry = entries.find((each) => each.filename === `${name}.npy`);
  if (!entry) {
    const names = entries.map((each) => quote(each.filename.replace(/\.npy$/, ''))).join(', ') || 'none';
    throw new InputError(`it has no array "${name}"; its arrays are ${names}`);
  }
  const array = await openNpy(entry);
  const { shape } = ARRAYS[name];
  if (array.shape.join() !== [rows ?? array.shape[0], ...shape].join()) {
    throw new InputError(
      `"${name}" has the shape [${array.shape.join(', ')}], not [${rows ?? 'n'}, ${shape.join(', ')}]`,
    );
  }
  return array;
}

async function readSamples(file: FileHandle, rules: Rules): Promise<Int32Array> {
  if ((await file.stat()).isDirectory()) throw new InputError('it is a folder');
  const { entries, comment } = await readZip(file);
  checkComment(comment, rules);
  const states = await openArray(entries, 'state');
  const [rows] = states.shape;
  if (rows < 1 || rows > MAX_ROWS) throw new InputError(`it has ${rows} rows, and a run learns from 1 to ${MAX_ROWS}`);
  // The mask follows from the state.
  const arrays = [states, await openArray(entries, 'policy', rows), await openArray(entries, 'value', rows)];
  const samples = new Int32Array(rows * SAMPLE_WORDS);
  for (let first = 0; first < rows; first += ROWS_AT_ONCE) {
    const count = Math.min(ROWS_AT_ONCE, rows - first);
    const parts = await Promise.all(arrays.map((array) => array.readRows(count)));
    for (let index = 0; index < count; index++) {
      const [state, policy, value] = parts.map((part) =>
        part.subarray((index * part.length) / count, ((index + 1) * part.length) / count),
      );
      const row = first + index;
      located(`row ${row}`, () => readRow({ state, policy, value }, rules, samples.subarray(row * SAMPLE_WORDS)));
    }
  }
  return samples;
}

/** The samples of a dataset, whoever wrote it. */
export async function readDataset(path: string, rules: Rules): Promise<Int32Array> {
  const file = await open(path).catch((error) => {
    throw new InputError(`cannot read ${path}: ${reasonOf(error)}`);
  });
  return locatedAsync(path, () => readSamples(file, rules)).finally(() => file.close());
}
