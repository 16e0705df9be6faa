import { InputError, located } from '../base/errors.ts';
import type { Position } from '../env/position.ts';
import { splitRules } from '../env/reading/cells.ts';
import { EntryFinder, entriesIn } from '../env/reading/entries.ts';
import { parsePositionLine } from '../env/reading/rows.ts';
import type { Rules } from '../env/rules.ts';
import { streamEntries } from '../node/lines.ts';
import { warn } from './output.ts';

export interface PositionInput {
  readonly position?: string;
  /** With neither a position nor a file, standard input is read. */
  readonly file?: string;
  /** By default those that the text names, or else the standard ones. */
  readonly rules?: Rules;
}

function parseUnder(asked: Rules | undefined, text: string): Position {
  return parsePositionLine(text, asked ?? splitRules(text)[0] ?? 'standard');
}

/** The unfinished positions in an argument, which are at least one. */
export function positionsIn(argument: string, rules?: Rules): Position[] {
  const entries = [...entriesIn(argument, new EntryFinder(undefined, warn))];
  return (entries.length > 0 ? entries : [{ text: argument }]).map(({ text }) => parseUnder(rules, text));
}

/** Unfinished positions, each as soon as its line has come. A bad line throws once the earlier ones are out. */
export async function* readPositions({ position, file, rules }: PositionInput): AsyncGenerator<Position> {
  if (position !== undefined) {
    if (file !== undefined) throw new InputError('give a position or --file, not both');
    return yield* positionsIn(position, rules);
  }
  const placeOf = (line: number): string => (file === undefined ? `standard input, line ${line}` : `${file}:${line}`);
  for await (const { line, text } of streamEntries(file, new EntryFinder(placeOf, warn)))
    yield located(placeOf(line), () => parseUnder(rules, text));
}
