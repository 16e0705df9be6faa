import { createReadStream } from 'node:fs';
import { InputError, located } from '../env/errors.ts';
import { parsePosition, parsePositionLine, requireUnfinished } from '../env/notation.ts';
import type { Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { textEncodingOf } from '../env/text.ts';
import { reasonOf } from './files.ts';

export const MAX_LINE_LENGTH = 65_536;

export interface PositionInput {
  readonly position?: string;
  /** With neither a position nor a file, standard input is read. */
  readonly file?: string;
  readonly rules: Rules;
}

async function* decodeText(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let held = Buffer.alloc(0);
  try {
    for await (const chunk of chunks) {
      held = Buffer.concat([held, chunk]);
      // It takes two bytes to tell UTF-16 from UTF-8.
      if (!decoder && held.length < 2) continue;
      decoder ??= new TextDecoder(textEncodingOf(held));
      yield decoder.decode(held, { stream: true });
      held = Buffer.alloc(0);
    }
  } catch (error) {
    throw new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
  yield (decoder ?? new TextDecoder()).decode(held);
}

/** Unlike `readline`, this gives up on an endless line: what it has of one is the last line. */
async function* splitLines(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  let afterReturn = false;
  for await (const text of texts) {
    if (text === '') continue;
    const lines = (rest + (afterReturn ? text.replace(/^\n/, '') : text)).split(/\r\n?|\n/);
    afterReturn = text.endsWith('\r');
    rest = lines.pop() ?? '';
    yield* lines;
    if (rest.length > MAX_LINE_LENGTH) break;
  }
  yield rest;
}

/** Unfinished positions, each as soon as its line has come. A bad line throws once the earlier ones are out. */
export async function* readPositions({ position, file, rules }: PositionInput): AsyncGenerator<Position> {
  if (position !== undefined) {
    if (file !== undefined) throw new InputError('give a position or --file, not both');
    yield parsePositionLine(position, rules) ?? requireUnfinished(parsePosition(position, rules));
    return;
  }
  const bytes = file === undefined ? process.stdin : createReadStream(file);
  let number = 0;
  for await (const line of splitLines(decodeText(bytes, file ?? 'standard input'))) {
    number++;
    const found = located(file === undefined ? `standard input, line ${number}` : `${file}:${number}`, () => {
      if (line.length > MAX_LINE_LENGTH) throw new InputError(`the line is longer than ${MAX_LINE_LENGTH} characters`);
      return parsePositionLine(line, rules);
    });
    if (found) yield found;
  }
}
