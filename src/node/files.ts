import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import stubborn from 'stubborn-fs';
import { InputError, located, messageOf } from '../base/errors.ts';
import { LINE_END } from '../base/text.ts';
import { type EntryFinder, entriesIn } from '../env/reading/entries.ts';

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
  const lineEnd = new RegExp(LINE_END);
  for (let lines = 0; lineEnd.test(text); lines++) {
    if (lines === MAX_LINES) throw new Error(`it has more than ${MAX_LINES} lines`);
  }
}

/** A user's text file, in UTF-8 or as its byte-order mark says, with "\n" for every line end. */
export function readText(path: string, limitMegabytes = 64): string {
  try {
    const text = legacyHookDecode(readAtMost(path, limitMegabytes));
    requireFewLines(text);
    return text.replace(LINE_END, '\n');
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** What `parse` makes of each entry of a list of positions or games; a complaint names the file and the line. */
export function readLines<T>(path: string, parse: (text: string) => T, finder?: EntryFinder): T[] {
  return Array.from(entriesIn(readText(path), finder), ({ line, text }) =>
    located(`${path}:${line}`, () => parse(text)),
  );
}

/** Windows refuses while a file is open, as a virus scanner or an indexer has each new one for a moment. */
export function rename(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: process.platform === 'win32' ? 1000 : 0 })(from, to);
}

/** Makes a folder and those above it. Node alone would report a read-only disk as "no such file". */
export function makeFolder(path: string): void {
  let nearest = resolve(path);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (nearest !== resolve(path) && statSync(nearest).isDirectory()) accessSync(nearest, constants.W_OK);
  mkdirSync(path, { recursive: true });
}

/** A file that replaces another is no more widely readable than that was. */
function modeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mode;
}

/** Where a file or a folder is written, until it is whole. */
export function partialPath(path: string): string {
  return `${path}.partial`;
}

/**
 * After a kill or a full disk, `path` holds either the old contents or the new.
 * The packages write-file-atomic and atomically take a short write for a whole one, and would put half a file there.
 */
export function writeAtomically(path: string, data: string | Uint8Array): void {
  const partial = partialPath(path);
  try {
    makeFolder(dirname(path));
    try {
      writeFileSync(partial, data, { flush: true, mode: modeOf(path) });
      rename(partial, path);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch (error) {
    throw new Error(`cannot write ${path}: ${reasonOf(error)}`);
  }
}

/** As `writeAtomically`, for contents that come in parts. */
export async function fillAtomically(path: string, fill: (file: FileHandle) => Promise<void>): Promise<void> {
  const partial = partialPath(path);
  try {
    // The file is made at once. An open that was still under way could make it after a signal's listener had removed it.
    writeFileSync(partial, '', { mode: modeOf(path) });
    const file = await open(partial, 'r+');
    await fill(file)
      .then(() => file.sync())
      .finally(() => file.close());
    rename(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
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
