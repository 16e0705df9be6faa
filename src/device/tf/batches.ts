// Positions as TF.js takes them: in batches that have one number of slots.
import { packedEmptyCells } from '../../env/packed.ts';
import { definitionOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';

/**
 * A call is cheap on wasm, so a batch is split by its numbers of empty cells. On a native back end it is dear,
 * so the batch stays whole, and its positions are padded to the one with the most.
 */
export type Batching = 'split' | 'whole';

export interface Batch {
  readonly slots: number;
  /** The places of its members among the records. */
  readonly indices: number[];
  readonly records: Int32Array;
}

/** Of records that have `words` words and start with a packed state. */
export function batchesOf(network: NetworkSettings, records: Int32Array, words: number, batching: Batching): Batch[] {
  const { usesSlots } = definitionOf(network);
  const needed = Array.from({ length: records.length / words }, (_, index) =>
    usesSlots ? packedEmptyCells(records, index * words) : 16,
  );
  const sizes = [...new Set(needed)].sort((a, b) => a - b);
  if (batching === 'whole' || sizes.length === 1)
    return sizes.slice(-1).map((slots) => ({ slots, indices: [...needed.keys()], records }));
  return sizes.map((slots) => {
    const indices = [...needed.keys()].filter((index) => needed[index] === slots);
    const members = new Int32Array(indices.length * words);
    for (const [place, index] of indices.entries())
      members.set(records.subarray(index * words, (index + 1) * words), place * words);
    return { slots, indices, records: members };
  });
}
