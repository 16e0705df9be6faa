import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../base/errors.ts';
import { MAX_LINE_LENGTH } from '../base/limits.ts';
import { LINE_END } from '../base/text.ts';
import { type Entry, EntryFinder } from '../env/reading/entries.ts';
import { reasonOf } from './files.ts';

async function* decodeText(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const chunk of chunks) {
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
      yield decoder.decode(chunk, { stream: true });
    }
  } catch (error) {
    throw new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
  yield decoder?.decode() ?? '';
}

export interface StreamedEntry extends Entry {
  /** A last line without a line end may have been cut short. */
  readonly ended: boolean;
}

/**
 * The entries of a list of positions or games, each as soon as it has come. `name` is for messages.
 * Unlike `readline`, this gives up on an endless line: what it has of one is the last entry.
 */
export async function* streamEntries(bytes: AsyncIterable<Buffer>, name: string): AsyncGenerator<StreamedEntry> {
  const finder = new EntryFinder();
  let rest = '';
  let afterReturn = false;
  for await (const text of decodeText(bytes, name)) {
    if (text === '') continue;
    const lines = (rest + (afterReturn ? text.replace(/^\n/, '') : text)).split(LINE_END);
    afterReturn = text.endsWith('\r');
    rest = lines.pop() ?? '';
    for (const line of lines) for (const entry of finder.take(line)) yield { ...entry, ended: true };
    if (rest.length > MAX_LINE_LENGTH) break;
  }
  for (const entry of [...finder.take(rest), ...finder.end()]) yield { ...entry, ended: entry.text !== rest };
}
