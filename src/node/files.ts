import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../base/errors.ts';
import { textEncodingOf } from '../base/text.ts';
import { entriesIn, parseEntry } from '../env/reading/entries.ts';

const MEGABYTE = 2 ** 20;
const CHUNK_BYTES = 2 ** 16;
const MAX_LINES = 5_000_000;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a file is in the way',
  EACCES: 'permission denied',
  EPERM: 'it is not permitted',
  EBUSY: 'another program has it open',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
};

/** Why a file operation failed, in plain words. */
export function reasonOf(error: unknown): string {
  return REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** A pipe or a device has no size to ask for, so this stops reading once it has too much. */
function readAtMost(path: string, limitMegabytes: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const limit = limitMegabytes * MEGABYTE;
    const chunks: Buffer[] = [];
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let total = 0, stated = fstatSync(file).size; Math.max(total, stated) <= limit; ) {
      const length = readSync(file, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    }
    throw new Error(`it is larger than ${limitMegabytes} MB`);
  } finally {
    closeSync(file);
  }
}

function requireFewLines(text: string): void {
  const lineEnd = /\r\n?|\n/g;
  for (let lines = 0; lineEnd.test(text); lines++) {
    if (lines === MAX_LINES) throw new Error(`it has more than ${MAX_LINES} lines`);
  }
}

/** A user's text file, without its byte-order mark and with "\n" for every line end. */
export function readText(path: string, limitMegabytes = 64): string {
  try {
    const bytes = readAtMost(path, limitMegabytes);
    const text = new TextDecoder(textEncodingOf(bytes)).decode(bytes);
    requireFewLines(text);
    return text.replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** What `parse` makes of each entry of a list of positions or games; a complaint names the file and the line. */
export function readLines<T>(path: string, parse: (text: string) => T): T[] {
  return Array.from(entriesIn(readText(path)), ({ line, text }) => parseEntry(`${path}:${line}`, text, parse));
}

/** Returns only once the bytes are on the disk. */
export function writeDurably(path: string, data: string | Uint8Array): void {
  const file = openSync(path, 'w');
  try {
    writeFileSync(file, data);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

const RENAME_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640];

/** Windows refuses while a file is open, as a virus scanner or an indexer has each new one for a moment. */
export function rename(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? RENAME_PAUSES_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}

/** Where a file or a folder is written, until it is whole. */
export function partialPath(path: string): string {
  return `${path}.partial`;
}

/** After a kill or a full disk, `path` holds either the old contents or the new. */
export function writeAtomically(path: string, data: string | Uint8Array): void {
  const partial = partialPath(path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeDurably(partial, data);
      rename(partial, path);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch (error) {
    throw new Error(`cannot write ${path}: ${reasonOf(error)}`);
  }
}

/** Renames `path` to a free name that ends in `suffix`, and gives that name. */
export function setAside(path: string, suffix: string): string {
  let aside = `${path}.${suffix}`;
  for (let copy = 2; existsSync(aside); copy++) aside = `${path}.${suffix}-${copy}`;
  rename(path, aside);
  return aside;
}

/** Contents by relative path, with "/" between folders. */
export type Files = Readonly<Record<string, string | Uint8Array>>;
