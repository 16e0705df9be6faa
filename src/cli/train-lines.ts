// What `train` says after each iteration and at the end of a run.

import { formatDuration } from '../base/format.ts';
import { PHASES } from '../env/suite.ts';
import type { Metrics } from '../store/run-log.ts';

export function formatMistakes(row: Partial<Metrics>): string {
  return `net:0 mistakes ${PHASES.map((phase) => row[`policy_${phase}`]?.toFixed(0)).join('/')}%`;
}

export function iterationLine(row: Metrics, since: number, secondsLeft: number): string {
  return [
    `iteration ${row.iteration}`,
    `${row.games_per_second.toFixed(row.games_per_second < 10 ? 1 : 0)} games/s`,
    `loss: policy ${row.policy_loss.toFixed(3)}, value ${row.value_loss.toFixed(3)}`,
    `arena ${row.arena_score.toFixed(2)}`,
    formatMistakes(row),
    ...(row.iteration - since >= 5 ? [`no clear gain since ${since || 'the start'}`] : []),
    `${formatDuration(secondsLeft)} left`,
  ].join(' | ');
}

/** `busy` is the share of their time that the workers have worked. */
export function timeLines(history: readonly Metrics[], busy: number | undefined): string[] {
  const total = (column: keyof Metrics): number => history.reduce((sum, row) => sum + (row[column] ?? 0), 0);
  const seconds = history.at(-1)?.seconds ?? 0;
  const share = (column: keyof Metrics): string => `${Math.round((100 * total(column)) / seconds)}%`;
  return [
    `${formatDuration(seconds)} in all: self-play ${share('self_play_seconds')}, learning ${share('learning_seconds')}, ` +
      `evaluation ${share('evaluation_seconds')}`,
    ...(busy === undefined ? [] : [`The workers were busy for ${Math.round(100 * busy)}% of the time`]),
  ];
}
