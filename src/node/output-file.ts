// The one rule for a path that a user names as an output: it is empty or of the output's own kind, and has one writer.
import {
  accessSync,
  type BigIntStats,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../base/errors.ts';
import { makeFolder, reasonOf, writeAtomically } from './files.ts';
import { inodeOf, tryLock } from './lock.ts';

const START_BYTES = 2 ** 20;
const END_BYTES = 256;
const STANDARD_STREAM = /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/[12])$/;

export interface FileKind {
  /** What messages call this kind, such as "a report". */
  readonly name: string;
  /** Whether a file is of this kind, by the text at its start and the bytes at its end. */
  matches(start: string, end: Buffer): boolean;
}

const held = new Set<string>();

function statOf(path: string): BigIntStats | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false });
}

/** Follows symbolic links, also to a file that does not exist yet. */
function targetOf(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const link = readlinkSync(path);
  return targetOf(isAbsolute(link) ? link : `${realpathSync.native(dirname(path))}/${link}`);
}

/** Identifies a file under all its names. The birth time is included, since inode numbers are reused. */
function contentsKey(file: BigIntStats): string {
  return `${file.dev}/${file.ino}/${file.birthtimeNs}`;
}

function nameKey(path: string): string {
  // The other systems mostly ignore letter case.
  return `${inodeOf(dirname(path))}/${process.platform === 'linux' ? basename(path) : basename(path).toLowerCase()}`;
}

async function lock(key: string): Promise<() => void> {
  if (held.has(key)) throw new Error('another output of this command goes there too; name different files');
  const unlock = await tryLock(key);
  if (!unlock) throw new Error('another running command writes it; wait for that, or name another file');
  held.add(key);
  return () => {
    held.delete(key);
    unlock();
  };
}

function requireKind(path: string, kind: FileKind | undefined): void {
  if (!kind || !statOf(path)?.isFile()) return;
  const [file, room] = [openSync(path, 'r'), Buffer.alloc(START_BYTES)];
  try {
    const readAt = (position: number): Buffer => room.subarray(0, readSync(file, room, { position }));
    const start = legacyHookDecode(readAt(0));
    if (start.trim() === '' || kind.matches(start, readAt(Math.max(0, fstatSync(file).size - END_BYTES)))) return;
    throw new Error(`it holds something other than ${kind.name}; name another file, or remove this one`);
  } finally {
    closeSync(file);
  }
}

/** Standard output or error, if the shell has sent it to this file. */
function descriptorOf(file: BigIntStats): number | undefined {
  return [1, 2].find((descriptor) => contentsKey(file) === contentsKey(fstatSync(descriptor, { bigint: true })));
}

/** A path that this process alone writes, until it ends or releases it. Pipes and devices may be shared. */
export class OutputFile {
  #unlockName?: () => void;
  #unlockContents?: () => void;

  private constructor(
    /** The path as the user typed it. */
    readonly path: string,
    private readonly kind: FileKind | undefined,
    readonly isStream: boolean,
    /** Where `/dev/stdout` is a file, opening it again would write over what is printed. */
    readonly descriptor?: number,
  ) {}

  /**
   * Refuses, before the work and with no change to the file, a path that breaks the rule or cannot be written.
   * Without a `kind`, the caller decides whether what is there may be replaced.
   */
  static async claim(path: string, kind?: FileKind): Promise<OutputFile> {
    let output: OutputFile | undefined;
    try {
      if (path === '') throw new Error('the name is empty');
      makeFolder(dirname(path));
      const found = statOf(path);
      if (found?.isDirectory() || /[\\/]$/.test(path)) throw new Error('it is a folder');
      const descriptor = found?.isFile() ? descriptorOf(found) : undefined;
      if (descriptor && STANDARD_STREAM.test(path)) return new OutputFile(path, undefined, true, descriptor);
      if (descriptor === 1) throw new Error('standard output goes there too; name different files');
      if (found && kind) accessSync(path, constants.W_OK);
      if (found?.isFile() !== false) accessSync(dirname(targetOf(path)), constants.W_OK);
      output = new OutputFile(path, kind, found?.isFile() === false);
      if (output.isStream) return output;
      output.#unlockName = await lock(nameKey(output.target()));
      await output.followFile();
      requireKind(path, kind);
      return output;
    } catch (error) {
      output?.release();
      throw new InputError(`cannot write ${path}: ${reasonOf(error)}`);
    }
  }

  /** The name to rename from or to, which leaves a link in place. A device must never be renamed over. */
  target(): string {
    if (this.isStream) throw new InputError(`cannot write ${this.path}: it is a pipe or a device; name a file`);
    return targetOf(this.path);
  }

  /** Claims the file that the path has now, so that a hard link to it is refused as well. */
  async followFile(): Promise<void> {
    this.#unlockContents?.();
    this.#unlockContents = undefined;
    const found = statOf(this.path);
    if (found && !this.isStream) this.#unlockContents = await lock(contentsKey(found));
  }

  /** Replaces a file whole or not at all. A pipe or a device is written in place. */
  async write(text: string): Promise<void> {
    try {
      // Hours may have passed since the claim.
      requireKind(this.path, this.kind);
      if (this.isStream) return writeFileSync(this.descriptor ?? this.path, text);
    } catch (error) {
      throw new Error(`cannot write ${this.path}: ${reasonOf(error)}`);
    }
    writeAtomically(this.target(), text);
    await this.followFile();
  }

  release(): void {
    this.#unlockName?.();
    this.#unlockContents?.();
  }
}
