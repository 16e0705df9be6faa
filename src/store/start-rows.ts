import type { MetricsRow, RunStart } from './run-log.ts';

/** The row of iteration 0, which metrics.csv does not have; none if the start was not measured. */
export function startRows(start: RunStart | undefined): MetricsRow[] {
  return start?.mistakes ? [{ ...start.mistakes, iteration: 0, seconds: 0, games: 0 }] : [];
}
