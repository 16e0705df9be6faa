import { InputError } from '../base/errors.ts';
import type { Position } from '../env/position.ts';
import { entriesIn, parseEntry } from '../env/reading/entries.ts';
import { parsePositionLine } from '../env/reading/rows.ts';
import type { Rules } from '../env/rules.ts';
import { streamEntries } from '../node/lines.ts';

export interface PositionInput {
  readonly position?: string;
  /** With neither a position nor a file, standard input is read. */
  readonly file?: string;
  readonly rules: Rules;
}

/** Unfinished positions, each as soon as its line has come. A bad line throws once the earlier ones are out. */
export async function* readPositions({ position, file, rules }: PositionInput): AsyncGenerator<Position> {
  if (position !== undefined) {
    if (file !== undefined) throw new InputError('give a position or --file, not both');
    const entries = [...entriesIn(position)].map(({ text }) => text);
    for (const text of entries.length > 0 ? entries : [position]) yield parsePositionLine(text, rules);
    return;
  }
  for await (const { line, text } of streamEntries(file)) {
    const place = file === undefined ? `standard input, line ${line}` : `${file}:${line}`;
    yield parseEntry(place, text, (entry) => parsePositionLine(entry, rules));
  }
}
