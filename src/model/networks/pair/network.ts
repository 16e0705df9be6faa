// One vector for each (empty cell, unplaced piece), with all weights shared.

import type { Term } from '../../graph.ts';
import type { Heads, Network, NetworkContext } from '../definition.ts';
import { type Features, findFeatures } from './features.ts';
import { embed, poolForCells, poolForPieces, poolForPosition, slotHeads } from './slots.ts';

export function buildPair(context: NetworkContext, features: Features): Heads {
  const { width, slots } = context;
  let pairs = embed(context, 'pairs', features.pairs);
  let position = embed(context, 'position', features.position);
  pairs = context.layers.dense('mix', width, [pairs], Math.SQRT2).relu();
  let last: { cells: Term; pieces: Term } | undefined;
  for (let round = 1; ; round++) {
    const layers = context.layers.within(`round${round}`);
    if (last) {
      const fromCells = layers.dense('fromCells', width, [position, last.cells], 0.5).reshape(slots, 1, width);
      const fromPieces = layers.dense('fromPieces', width, [last.pieces], 0.5).reshape(1, slots, width);
      pairs = pairs.add(fromCells).add(fromPieces).relu();
    }
    const cells = layers
      .dense('cells', width, poolForCells(pairs, features))
      .add(last?.cells ?? 0)
      .relu();
    const pieces = layers
      .dense('pieces', width, poolForPieces(pairs, features))
      .add(last?.pieces ?? 0)
      .relu();
    position = layers.dense('position', width, [position, ...poolForPosition(cells, pieces, features)]).relu();
    if (round >= context.depth) return slotHeads(context, features, cells, pieces, position);
    last = { cells, pieces };
  }
}

export const pair: Network = {
  method: 'puct',
  reads: 'hand-made features',
  symmetric: true,
  usesSlots: true,
  build: (context) => buildPair(context, findFeatures(context.state, context.condition, context.slots)),
};
