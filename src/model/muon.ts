// Muon (Jordan and others, 2024): a matrix steps along its momentum, with all singular values brought near 1.

import { sizeOf } from './graph.ts';
import { parametersOf } from './network.ts';
import type { NetworkSettings } from './settings.ts';

/** Thinner matrices, such as those of the heads, are left to AdamW. */
const LEAST_SIDE = 16;
/** x = a x + (b g + c g g) x, where g is x times its transpose. */
export const NEWTON_SCHULZ = { a: 3.4445, b: -4.775, c: 2.0315, iterations: 5 } as const;
export const TINY = 1e-20;
/** Gives a step the root mean square that AdamW's has, so that one rate suits both (Liu and others, 2025). */
const STEP_SIZE = 0.2;

export interface Matrix {
  readonly name: string;
  /** Its place in the flat weights. */
  readonly start: number;
  readonly rows: number;
  readonly columns: number;
}

/** The parameters that Muon trains. A filter's rows are all that it reads. */
export function matricesOf(network: NetworkSettings): Matrix[] {
  let end = 0;
  return parametersOf(network).flatMap(({ name, shape, spread, isTable }) => {
    const [start, rows, columns] = [end, sizeOf(shape.slice(0, -1)), shape[shape.length - 1]];
    end += sizeOf(shape);
    return spread > 0 && !isTable && Math.min(rows, columns) >= LEAST_SIDE ? [{ name, start, rows, columns }] : [];
  });
}

export function stepSize(rows: number, columns: number): number {
  return STEP_SIZE * Math.sqrt(Math.max(rows, columns));
}
