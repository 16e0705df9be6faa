import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../base/errors.ts';
import { MAX_LINE_LENGTH } from '../base/limits.ts';
import { LINE_END } from '../base/text.ts';
import { type Entry, EntryFinder, type Finder } from '../env/reading/entries.ts';
import { reasonOf } from './files.ts';

async function* decodeText(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let start = Buffer.alloc(0);
  try {
    for await (const chunk of chunks) {
      // A pipe may bring the two bytes of a byte-order mark one by one.
      if (!decoder) start = Buffer.concat([start, chunk]);
      if (start.length < 2) continue;
      const bytes = decoder ? chunk : start;
      decoder ??= new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    throw new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
  yield decoder?.decode() ?? start.toString();
}

export interface Line extends Entry {
  /** Only the last has no line end, and it may be empty. */
  readonly ended: boolean;
}

/** Unlike `readline`, this refuses an endless line. `name` is for messages. */
export async function* streamLines(bytes: AsyncIterable<Buffer>, name: string): AsyncGenerator<Line> {
  let [line, rest, afterReturn] = [1, '', false];
  for await (const text of decodeText(bytes, name)) {
    if (text === '') continue;
    const lines = (rest + (afterReturn ? text.replace(/^\n/, '') : text)).split(LINE_END);
    afterReturn = text.endsWith('\r');
    rest = lines.pop() ?? '';
    for (const text of lines) yield { line: line++, text, ended: true };
    if (rest.length > MAX_LINE_LENGTH) {
      throw new InputError(`${name}:${line}: the line is longer than ${MAX_LINE_LENGTH} characters`);
    }
  }
  yield { line, text: rest, ended: false };
}

/** The entries of a list of positions or games, each as soon as it has come. Without a path, standard input is read. */
export async function* streamEntries(path?: string, finder: Finder = new EntryFinder()): AsyncGenerator<Entry> {
  const bytes = path === undefined ? process.stdin : createReadStream(path);
  for await (const { text } of streamLines(bytes, path ?? 'standard input')) {
    for (const entry of finder.take(text)) yield entry;
  }
  yield* finder.end();
}
