import { pMapIterable } from 'p-map';

/** How far each lane may run ahead of a slow input. It bounds the results that wait in memory. */
const AHEAD = 8;

/** Works on `lanes` inputs at a time, and gives the results in the inputs' order. A failure is thrown in its turn. */
export function inOrder<Input, Output>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  lanes: number,
  work: (input: Input) => Promise<Output>,
): AsyncIterable<Output> {
  return pMapIterable(inputs, work, { concurrency: lanes, backpressure: lanes * AHEAD });
}

/** Cuts the items into runs of `size`, of which the last may be shorter. */
export function chunksOf<T>(items: readonly T[], size: number): T[][] {
  const chunks: T[][] = [];
  for (let first = 0; first < items.length; first += size) chunks.push(items.slice(first, first + size));
  return chunks;
}
