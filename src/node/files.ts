import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { InputError, located, messageOf } from '../env/errors.ts';

const MEGABYTE = 2 ** 20;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a file is in the way',
  EACCES: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
};

/** Why a file operation failed, in plain words. */
export function reasonOf(error: unknown): string {
  return REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** UTF-8, or UTF-16 as Windows tools save it, which its byte-order mark gives away. */
export function textEncodingOf(start: Uint8Array): string {
  if (start[0] === 0xff && start[1] === 0xfe) return 'utf-16le';
  return start[0] === 0xfe && start[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** A user's text file, without its byte-order mark and with "\n" for every line end. */
export function readText(path: string, limitMegabytes = 64): string {
  try {
    if (statSync(path).size > limitMegabytes * MEGABYTE) throw new Error(`it is larger than ${limitMegabytes} MB`);
    const bytes = readFileSync(path);
    return new TextDecoder(textEncodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** What `parse` makes of each line that is not blank; a complaint names the file and the line. */
export function readLines<T>(path: string, parse: (line: string) => T | undefined): T[] {
  const items: T[] = [];
  for (const [index, line] of readText(path).split('\n').entries()) {
    const item = line.trim() === '' ? undefined : located(`${path}:${index + 1}`, () => parse(line));
    if (item !== undefined) items.push(item);
  }
  return items;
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

/** After a kill or a full disk, `path` holds either the old contents or the new. */
export function writeAtomically(path: string, data: string | Uint8Array): void {
  const partial = `${path}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeDurably(partial, data);
      renameSync(partial, path);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch (error) {
    throw new Error(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
