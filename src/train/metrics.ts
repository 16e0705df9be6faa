import { PHASES } from '../env/suite.ts';

export const METRIC_COLUMNS = [
  'iteration',
  'seconds',
  'games',
  'policy_loss',
  'value_loss',
  'arena_score',
  'arena_low',
  'arena_high',
  'policy_early',
  'policy_middle',
  'policy_late',
  'search_early',
  'search_middle',
  'search_late',
  'best_iteration',
  'games_per_second',
  'evaluations_per_game',
  'self_play_seconds',
  'learning_seconds',
  'evaluation_seconds',
  'learning_rate',
  'replay_size',
] as const;

type Column = (typeof METRIC_COLUMNS)[number];
type SearchColumn = Extract<Column, `search_${string}`>;

/** One row of metrics.csv. */
export type Metrics = Readonly<Record<Exclude<Column, SearchColumn>, number> & Partial<Record<SearchColumn, number>>>;

type Judged = Pick<Metrics, 'iteration' | 'policy_early' | 'policy_middle' | 'policy_late'>;

/** The iteration with the fewest `net:0` mistakes, the newer on a tie. The phases have equally many positions. */
export function bestIteration(history: readonly Judged[]): number {
  const mistakes = (row: Judged): number => PHASES.reduce((sum, phase) => sum + row[`policy_${phase}`], 0);
  const rounding = 1e-6;
  return history.reduce((best, row) => (mistakes(row) <= mistakes(best) + rounding ? row : best)).iteration;
}

/** Keeps the log readable: six significant digits, and whole numbers as they are. */
export function rounded<Row extends Partial<Metrics>>(row: Row): Row {
  const round = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, round(value)])) as Row;
}
