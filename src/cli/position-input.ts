import { InputError, located } from '../base/errors.ts';
import type { Position } from '../env/position.ts';
import { type Entry, EntryFinder, entriesIn } from '../env/reading/entries.ts';
import { parsePositionLine } from '../env/reading/rows.ts';
import type { Rules } from '../env/rules.ts';
import { parseSuiteHeader, requireSuiteRules } from '../env/suite.ts';
import { streamLines } from '../node/lines.ts';
import { warn } from './output.ts';

export interface PositionInput {
  readonly position?: string;
  /** With neither a position nor a file, standard input is read. */
  readonly file?: string;
  /** By default those that a suite's header names, or else the standard ones. */
  readonly rules?: Rules;
}

/** The unfinished positions in an argument, which are at least one. */
export function positionsIn(argument: string, rules: Rules): Position[] {
  const entries = [...entriesIn(argument, new EntryFinder(undefined, warn))];
  return (entries.length > 0 ? entries : [{ text: argument }]).map(({ text }) => parsePositionLine(text, rules));
}

/** Unfinished positions, each as soon as its line has come. A bad line throws once the earlier ones are out. */
export async function* readPositions({ position, file, rules }: PositionInput): AsyncGenerator<Position> {
  if (position !== undefined) {
    if (file !== undefined) throw new InputError('give a position or --file, not both');
    return yield* positionsIn(position, rules ?? 'standard');
  }
  const placeOf = (line: number): string => (file === undefined ? `standard input, line ${line}` : `${file}:${line}`);
  const finder = new EntryFinder(placeOf, warn);
  let inForce = rules;
  const parse = ({ line, text }: Entry): Position => {
    const settled = inForce ?? 'standard';
    inForce = settled;
    return located(placeOf(line), () => parsePositionLine(text, settled));
  };
  for await (const { line, text } of streamLines(file)) {
    const named = located(placeOf(line), () => parseSuiteHeader(text));
    if (named) inForce = located(placeOf(line), () => requireSuiteRules(named, inForce));
    for (const entry of finder.take(text)) yield parse(entry);
  }
  yield* finder.end().map(parse);
}
