// A tournament's ratings as a table. A run's log folder keeps the table of its last tournament, for its report.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { type CsvRow, formatCsv, numberIn, readCsv } from '../node/csv.ts';
import { writeAtomically } from '../node/files.ts';

const FILE = 'ratings.csv';
const COLUMNS = 'name player iteration games wins draws losses forfeits score elo elo_low elo_high anchor'.split(' ');

export interface RatingRow {
  readonly name: string;
  /** Set if the player is one of the run's checkpoints. */
  readonly iteration?: number;
  readonly elo: number;
  readonly low: number;
  readonly high: number;
  /** What is rated 0. */
  readonly anchor: string;
}

export function formatRatings(rows: readonly CsvRow[]): string {
  return formatCsv(COLUMNS, rows);
}

export function saveRatings(logs: string, rows: readonly CsvRow[]): void {
  writeAtomically(join(logs, FILE), formatRatings(rows));
}

/** The ratings in a run's log folder, or none if the run has not been in a tournament. */
export function readRatings(logs: string): RatingRow[] {
  const path = join(logs, FILE);
  return (existsSync(path) ? readCsv(path, ['elo', 'elo_low', 'elo_high', 'iteration']) : []).map((cells, index) => {
    const { name = '', anchor } = cells;
    const place = `${path}, row ${index + 1}`;
    const [elo, low, high] = ['elo', 'elo_low', 'elo_high'].map((column) => numberIn(cells, column, place));
    if (!anchor) throw new InputError(`${place}: it has no "anchor", so it is no player's row`);
    const iteration = cells.iteration === '' ? undefined : numberIn(cells, 'iteration', place);
    return { name, iteration, elo, low, high, anchor };
  });
}
