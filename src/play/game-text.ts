import { InputError, located, unlessRefused } from '../base/errors.ts';
import { MAX_LINE_LENGTH } from '../base/limits.ts';
import { requireUnfinished } from '../env/notation.ts';
import { entriesIn } from '../env/reading/entries.ts';
import { parseGameLine } from '../env/reading/rows.ts';
import type { GameRecord } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';

export const MAX_GAMES_MEGABYTES = 4;

function parseGame(text: string, rules: Rules): GameRecord {
  if (text.length > MAX_LINE_LENGTH) throw new InputError(`no game is longer than ${MAX_LINE_LENGTH} characters`);
  const record = parseGameLine(text, rules);
  requireUnfinished(record.start);
  return record;
}

function gameIn(text: string, rules: Rules): GameRecord | undefined {
  return unlessRefused(() => parseGame(text, rules));
}

/**
 * Positions, records and links as people paste or save them: one, which may run over several lines, or one a line.
 * `rules` applies unless a record names its own.
 */
export function parseGames(pasted: string, rules: Rules): GameRecord[] {
  const entries = [...entriesIn(pasted)];
  if (entries.length === 0) throw new InputError('give a position or a game record');
  const whole = entries.map(({ text }) => text).join('\n');
  // Only a record is wrapped over lines: a position's later lines would be taken for its other columns.
  const wrapped = entries.length > 1 && !/[\t#]/.test(whole) ? gameIn(whole, rules) : undefined;
  if (wrapped && wrapped.actions.length > 0) return [wrapped];
  if (!entries.some(({ text }) => gameIn(text, rules))) return [parseGame(whole, rules)];
  return entries.map(({ line, text }) => located(`line ${line}`, () => parseGame(text, rules)));
}
