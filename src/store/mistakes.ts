// A row's mistakes as one figure.
import { PHASES, type Phase } from '../env/suite.ts';

type Player = 'policy' | 'search';
type Mistakes = Partial<Record<`${Player}_${Phase}`, number>>;

/** The size of the validation suite. Releases before 0.4.0 always judged `net:0` on all of it. */
export const WHOLE_SUITE = 1500;

/** The percent of mistakes over all phases, which have equally many positions. It is NaN if one was not measured. */
export function percentMistakes(row: Mistakes, player: Player = 'policy'): number {
  return PHASES.reduce((sum, phase) => sum + (row[`${player}_${phase}`] ?? Number.NaN), 0) / PHASES.length;
}

/** The row with the fewest `net:0` mistakes, the newer on a tie. */
export function fewestMistakes<Row extends Mistakes>(rows: readonly Row[]): Row {
  const rounding = 1e-6;
  return rows.reduce((best, row) => (percentMistakes(row) <= percentMistakes(best) + rounding ? row : best));
}
