import { InputError, located, messageOf, quote } from '../base/errors.ts';
import { requireUnfinished } from '../env/notation.ts';
import { type Entry, entriesIn, LONE_PIECE } from '../env/reading/entries.ts';
import { GameFinder } from '../env/reading/games.ts';
import { doubtAboutRules, parseGameLine } from '../env/reading/rows.ts';
import { type GameRecord, resultOf } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';

export const MAX_GAMES_MEGABYTES = 4;

function parseGame(entry: Entry, rules: Rules): GameRecord {
  const record = parseGameLine(entry, rules);
  requireUnfinished(record.start);
  return record;
}

/**
 * Positions, records and links as people paste or save them. `rules` applies unless one names its own.
 * After a whole game, a bad last line is left out with a warning, as the file may have been cut short.
 */
export function parseGames(pasted: string, rules: Rules, warn: (message: string) => void = () => {}): GameRecord[] {
  const placeOf = (line: number): string => `line ${line}`;
  const entries = [...entriesIn(pasted, new GameFinder(rules, placeOf, warn))];
  if (entries.length === 0) throw new InputError('give a position or a game record');
  const piece = entries.find(({ text }) => LONE_PIECE.test(text));
  if (piece && entries.some(({ kind }) => kind === 'position' || kind === 'row'))
    throw new InputError(
      `${placeOf(piece.line)}: if ${quote(piece.text)} is a piece in hand, write it after its board`,
    );
  const games: GameRecord[] = [];
  let doubt: string | undefined;
  for (const entry of entries) {
    const { line, text } = entry;
    try {
      games.push(located(placeOf(line), () => parseGame(entry, rules)));
      doubt ??= doubtAboutRules(placeOf(line), text, games[games.length - 1]);
    } catch (error) {
      if (entries.length === 1) throw (error as Error).cause ?? error;
      if (games.length < entries.length - 1 || games.every((game) => resultOf(game) === undefined)) throw error;
      warn(`${messageOf(error)}; that last line is left out: ${quote(text)}`);
    }
  }
  if (doubt) warn(doubt);
  return games;
}

export interface GamesRead {
  readonly records: readonly GameRecord[];
  readonly warnings: readonly string[];
}

/** As `parseGames`, with the warnings as data, which a worker can send back. */
export function readGames(text: string, rules: Rules): GamesRead {
  const warnings: string[] = [];
  return { records: parseGames(text, rules, (message) => warnings.push(message)), warnings };
}
