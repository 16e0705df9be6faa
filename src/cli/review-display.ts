import type { TextTable } from '../base/format.ts';
import { actionName, formatPosition } from '../env/notation.ts';
import { type GameRecord, positionsOf, resultOf } from '../env/record.ts';
import { KIND_KEYS, KIND_NAMES } from '../eval/accuracy/mistake-kinds.ts';
import { type GameReview, type PlayerSummary, playersOf } from '../eval/accuracy/review.ts';
import { describeMistake, type GameMistake } from '../play/coach.ts';
import type { ShownGame } from '../report/results/review.ts';
import { printable } from './output.ts';

function describeEnd(record: GameRecord): string {
  const [result, players] = [resultOf(record), playersOf(record)];
  const ending = typeof result === 'number' ? `won by ${players[result]}` : result ? 'drawn' : 'unfinished';
  const forfeit = record.forfeit ? `, as ${players[record.forfeit.seat]} forfeited (${record.forfeit.cause})` : '';
  return `${record.names ? `${record.names.join(' against ')}, ` : ''}${ending}${forfeit}.`;
}

function explain(record: GameRecord, mistake: GameMistake): string {
  const position = formatPosition(positionsOf(record)[mistake.index]);
  const right = mistake.right.map(actionName).join(' or ');
  return `${describeMistake(mistake, playersOf(record)[mistake.seat])} In "${position}", right was ${right}.`;
}

export function asText(game: number, { record, mistakes }: GameReview, all: boolean): string {
  const heading = `Game ${game}: ${describeEnd(record)}`;
  if (mistakes.length === 0) return printable(`${heading} ${all ? 'No mistakes.' : 'No losing action.'}`);
  return [heading, ...mistakes.map((mistake) => explain(record, mistake))].map(printable).join(all ? '\n  ' : ' ');
}

export function asJson(game: number, { record, mistakes }: GameReview): string {
  const [result, players, positions] = [resultOf(record), playersOf(record), positionsOf(record)];
  return JSON.stringify({
    game,
    rules: record.start.rules,
    names: record.names ?? null,
    result: typeof result === 'number' ? ['first', 'second'][result] : (result ?? 'unfinished'),
    forfeit: record.forfeit ?? null,
    mistakes: mistakes.map((mistake) => ({
      ...mistake,
      player: players[mistake.seat],
      position: formatPosition(positions[mistake.index]),
    })),
  });
}

export function playerSummaryTable(summaries: ReadonlyMap<string, PlayerSummary>): TextTable {
  const columns = { games: 'Games', wins: 'Won', draws: 'Drawn', losses: 'Lost', forfeits: 'Forfeits' };
  const keys = [...(Object.keys(columns) as (keyof typeof columns)[]), 'mistakes' as const, ...KIND_KEYS];
  const header = ['Player', ...Object.values(columns), 'Mistakes', ...Object.values(KIND_NAMES)];
  const rows = [...summaries].map(([name, summary]) => [printable(name), ...keys.map((key) => String(summary[key]))]);
  return [header, ...rows];
}

export function asBoards(game: number, { record, mistakes }: GameReview): ShownGame {
  const positions = positionsOf(record);
  return {
    number: game,
    heading: printable(`Game ${game}: ${describeEnd(record)}`),
    mistakes: mistakes.map((mistake) => ({
      ...mistake,
      position: positions[mistake.index],
      played: mistake.action,
      words: printable(explain(record, mistake)),
    })),
  };
}
