// Reads lines as they arrive, from a file, a pipe or a program.

import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../base/errors.ts';
import { MAX_LINE_LENGTH } from '../base/limits.ts';
import { LINE_END } from '../base/text.ts';
import type { Entry, EntryFinder } from '../env/reading/entries.ts';
import { reasonOf } from './files.ts';

/** Cuts chunks of bytes into lines. Unlike `readline`, it knows UTF-16, and lets its caller refuse an endless line. */
export class LineSplitter {
  /** The start of a line that has not ended yet. */
  rest = '';
  #decoder?: TextDecoder;
  #afterReturn = false;

  /** The lines that this chunk ends. */
  take(chunk: Uint8Array): string[] {
    this.#decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    const text = this.#decoder.decode(chunk, { stream: true });
    const lines = (this.rest + (this.#afterReturn ? text.replace(/^\n/, '') : text)).split(LINE_END);
    this.#afterReturn = text.endsWith('\r');
    this.rest = lines.pop() ?? '';
    return lines;
  }
}

/** The lines of a file, or without a path of standard input. Only the last has not `ended`, and it may be empty. */
export async function* streamLines(path?: string): AsyncGenerator<{ line: number; text: string; ended: boolean }> {
  const [splitter, name] = [new LineSplitter(), path ?? 'standard input'];
  let line = 1;
  try {
    for await (const chunk of path === undefined ? process.stdin : createReadStream(path)) {
      for (const text of splitter.take(chunk)) yield { line: line++, text, ended: true };
      if (splitter.rest.length > MAX_LINE_LENGTH)
        throw new InputError(`${name}:${line}: the line is longer than ${MAX_LINE_LENGTH} characters`);
    }
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
  yield { line, text: splitter.rest, ended: false };
}

/** The entries of a list of positions or games, each as soon as it has come. */
export async function* streamEntries(path: string | undefined, finder: EntryFinder): AsyncGenerator<Entry> {
  for await (const { text } of streamLines(path)) yield* finder.take(text);
  yield* finder.end();
}
