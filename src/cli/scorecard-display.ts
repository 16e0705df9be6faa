import type { TextTable } from '../base/format.ts';
import { compareCards, type Measurement } from '../eval/accuracy/scorecard.ts';
import type { NamedScorecard } from '../report/results/evaluation.ts';
import { formatInterval, formatMilliseconds } from './output.ts';

function tableOf(kind: Measurement['kind'], players: readonly NamedScorecard[]): TextTable {
  const format = (share: number): string => (kind === 'score' ? share.toFixed(2) : (100 * share).toFixed(1));
  const cell = ({ value, interval }: Measurement): string => `${format(value)} (${formatInterval(interval, format)})`;
  const rows = players
    .map(({ name, measures }) => ({ name, measures: measures.filter((measure) => measure.kind === kind) }))
    .filter(({ measures }) => measures.length > 0);
  const header = ['', ...(rows[0]?.measures ?? []).map(({ subject }) => subject)];
  return [header, ...rows.map(({ name, measures }) => [name, ...measures.map(cell)])];
}

/** The tables of an evaluation, by heading. The players after the first are also compared with it. */
export function scorecardTables(
  players: readonly NamedScorecard[],
  games: number,
  positions: number,
): Map<string, TextTable> {
  const [first, ...others] = players.filter(({ isBaseline }) => !isBaseline);
  const differences = others.map((player) => ({ ...player, measures: compareCards(player, first) }));
  const tables: [string, TextTable][] = [
    [`Score in ${games} games against each opponent (95% interval)`, tableOf('score', players)],
    [`Score minus that of ${first.name} (paired 95% interval)`, tableOf('score', differences)],
    [`Percent mistakes on ${positions} solved positions (95% interval)`, tableOf('mistakes', players)],
    [`Percent mistakes minus those of ${first.name} (paired 95% interval)`, tableOf('mistakes', differences)],
  ];
  return new Map(tables.filter(([, rows]) => rows.length > 1));
}

export const TIMES = 'Time per move on those positions';

export function timeRows(players: readonly NamedScorecard[]): TextTable {
  return players.map(({ name, millisecondsPerMove }) => [name, `${formatMilliseconds(millisecondsPerMove)} ms`]);
}
