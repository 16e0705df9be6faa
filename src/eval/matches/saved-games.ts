// Reads the games that a stopped match saved. Nothing else is left of it, so the records must show that they belong to it.

import { InputError, located, quote } from '../../base/errors.ts';
import { formatPosition } from '../../env/notation.ts';
import { sideToAct } from '../../env/position.ts';
import { type Entry, EntryFinder } from '../../env/reading/entries.ts';
import { parseRecordLine } from '../../env/reading/rows.ts';
import { formatRecord, type GameRecord, positionsOf, resultOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { streamLines } from '../../node/lines.ts';
import type { Pool } from '../../node/pool.ts';
import { distribute, goesToWorkers } from '../distribute.ts';
import { gameMoveRequest, openingOf, scored } from './game.ts';
import type { FinishedGame, Schedule, ScheduledGame } from './schedule.ts';

/** A built-in player must repeat its actions in this many of its first saved games, and of its last. */
const GAMES_REPLAYED = 2;
const ADVICE = 'resume with the players and options that began it, or name another --records file';

function whyNot(record: GameRecord, game: ScheduledGame, schedule: Schedule): string | undefined {
  const { start, actions } = openingOf(game);
  const between = (names: readonly string[]): string => names.map(quote).join(' and ');
  const names = schedule.namesIn(game);
  if (record.start.rules !== start.rules) return `has the ${record.start.rules} rules, not the ${start.rules} ones`;
  if (!record.names && schedule.players.length > 2) return 'has no names, so it is not from a tournament';
  if (record.names?.some((name, seat) => name !== names[seat])) {
    return `is between ${between(record.names)}, not ${between(names)}`;
  }
  const sameStart = formatPosition(record.start) === formatPosition(start);
  if (!sameStart || actions.some((action, index) => action !== record.actions[index])) {
    return 'does not begin as --seed and --opening say';
  }
  return undefined;
}

function parseEnded(text: string, rules: Rules): GameRecord {
  const record = parseRecordLine(text, rules);
  if (resultOf(record) === undefined) throw new InputError(`this game is unfinished; ${ADVICE}`);
  return record;
}

/** Whether a last line without a line end could be the beginning of this game's record. */
function isCutShort(text: string, game: ScheduledGame): boolean {
  const beginnings = [formatRecord(openingOf(game)), `v1.1 ${game.rules} `];
  if (!beginnings.some((beginning) => beginning.startsWith(text) || text.startsWith(beginning))) return false;
  // Whatever else follows the bar was typed.
  if (/\|.*[^0-9a-f ]/.test(text)) return false;
  try {
    // A forfeit is a valid record wherever its actions stop.
    return parseEnded(text, game.rules).forfeit !== undefined;
  } catch {
    return true;
  }
}

interface SavedLine {
  readonly line: number;
  /** Missing for a last line that a kill cut short. */
  readonly game?: FinishedGame;
}

async function* savedLines(path: string, schedule: Schedule): AsyncGenerator<SavedLine> {
  const finder = new EntryFinder((line) => `${path}:${line}`);
  let count = 0;
  const saved = (entry: Entry): SavedLine => {
    const [place, game] = [`${path}:${entry.line}`, schedule.at(count++)];
    const record = located(place, () => parseEnded(entry.text, game.rules));
    const reason = whyNot(record, game, schedule);
    if (reason) throw new InputError(`${place}: this game ${reason}; ${ADVICE}`);
    return { line: entry.line, game: { ...game, ...scored(record, game) } };
  };
  for await (const { line, text, ended } of streamLines(path)) {
    if (!ended && isCutShort(text, schedule.at(count))) yield { line };
    else yield* finder.take(text).map(saved);
  }
  yield* finder.end().map(saved);
  if (count <= schedule.length) return;
  const needed = Math.ceil(count / schedule.pairs.length);
  throw new InputError(`${path} holds more games than were asked for; resume with --games ${needed} or more`);
}

function keepEnds(games: FinishedGame[], game: FinishedGame): void {
  if (games.push(game) > 2 * GAMES_REPLAYED) games.splice(GAMES_REPLAYED, 1);
}

/** The start of the schedule that a file holds, of any length. Any other file is refused, perhaps only at its end. */
export async function* readSavedGames(pool: Pool, path: string, schedule: Schedule): AsyncGenerator<SavedLine> {
  const replayed = schedule.players.map((): FinishedGame[] => []);
  for await (const saved of savedLines(path, schedule)) {
    const { game } = saved;
    if (game) for (const place of game.players) keepEnds(replayed[place], game);
    yield saved;
  }
  await requireSamePlayers(pool, schedule, replayed, path);
}

/** Plain records have no names, and a name may be another model's by now. But the same player repeats its actions. */
async function requireSamePlayers(
  pool: Pool,
  schedule: Schedule,
  replayed: readonly (readonly FinishedGame[])[],
  path: string,
): Promise<void> {
  for (const [place, player] of schedule.players.entries()) {
    if (!goesToWorkers(player)) continue;
    const turns = replayed[place].flatMap((game) => {
      const positions = positionsOf(game.record);
      return game.record.actions
        .map((action, taken) => ({ action, request: gameMoveRequest(positions[taken], game, taken) }))
        .slice(game.opening)
        .filter(({ request }) => schedule.seated(game, sideToAct(request.position)) === player);
    });
    const requests = turns.map(({ request }) => request);
    const answers = await distribute(pool, 'move', [player], requests);
    if (answers.some(({ action }, index) => action !== turns[index].action)) {
      throw new InputError(`${path}: ${quote(player.name)} does not play as it did in these games; ${ADVICE}`);
    }
  }
}
