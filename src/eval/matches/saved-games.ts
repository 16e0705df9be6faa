// The records are all that a stopped match leaves, so they themselves must show that they belong to it.
import { InputError, quote } from '../../base/errors.ts';
import { formatPosition } from '../../env/notation.ts';
import { sideToAct } from '../../env/position.ts';
import { parseEntry } from '../../env/reading/entries.ts';
import { parseRecordLine } from '../../env/reading/rows.ts';
import { formatRecord, type GameRecord, positionsOf, resultOf } from '../../env/record.ts';
import type { Pool } from '../../node/pool.ts';
import { recordLines } from '../../store/records.ts';
import { distribute, goesToWorkers } from '../distribute.ts';
import { gameQuestion, openingOf, scored } from './game.ts';
import type { FinishedGame, Schedule, ScheduledGame } from './schedule.ts';

/** At each end of a built-in player's saved games, this many are asked of it again. */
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

function parseEnded(text: string): GameRecord {
  const record = parseRecordLine(text);
  if (resultOf(record) === undefined) throw new InputError(`this game is unfinished; ${ADVICE}`);
  return record;
}

/** Whether a last line without a line end could be the beginning of this game's record. */
function isCutShort(text: string, game: ScheduledGame): boolean {
  const beginnings = [formatRecord(openingOf(game)), `v1.1 ${game.rules} `];
  if (!beginnings.some((beginning) => beginning.startsWith(text) || text.startsWith(beginning))) return false;
  try {
    // A forfeit is a valid record wherever its actions stop.
    return parseEnded(text).forfeit !== undefined;
  } catch {
    return true;
  }
}

/** The start of the schedule that a file holds, less a last line that a kill cut short. Any other file is refused. */
export async function readSavedGames(path: string, schedule: Schedule): Promise<FinishedGame[]> {
  const games: FinishedGame[] = [];
  for await (const { place, text, ended } of recordLines(path)) {
    const game = schedule.at(games.length);
    if (!ended && isCutShort(text, game)) break;
    const record = parseEntry(place, text, parseEnded);
    const reason = whyNot(record, game, schedule);
    if (reason) throw new InputError(`${place}: this game ${reason}; ${ADVICE}`);
    games.push({ ...game, ...scored(record, game) });
  }
  if (games.length <= schedule.length) return games;
  const needed = Math.ceil(games.length / schedule.pairs.length);
  throw new InputError(`${path} holds more games than were asked for; resume with --games ${needed} or more`);
}

/** Plain records have no names, and a name may be another model's by now. But the same player repeats its actions. */
export async function requireSamePlayers(
  pool: Pool,
  schedule: Schedule,
  games: readonly FinishedGame[],
  path: string,
): Promise<void> {
  for (const [place, player] of schedule.players.entries()) {
    if (!goesToWorkers(player)) continue;
    const own = games.filter(({ players }) => players.includes(place));
    const turns = [...new Set([...own.slice(0, GAMES_REPLAYED), ...own.slice(-GAMES_REPLAYED)])].flatMap((game) => {
      const positions = positionsOf(game.record);
      return game.record.actions
        .map((action, taken) => ({ action, question: gameQuestion(positions[taken], game, taken) }))
        .slice(game.opening)
        .filter(({ question }) => schedule.seated(game, sideToAct(question.position)) === player);
    });
    const questions = turns.map(({ question }) => question);
    const answers = await distribute(pool, 'answer', [player], questions);
    if (answers.some(({ action }, index) => action !== turns[index].action)) {
      throw new InputError(`${path}: ${quote(player.name)} does not play as it did in these games; ${ADVICE}`);
    }
  }
}
