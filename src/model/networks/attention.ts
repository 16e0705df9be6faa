// Self-attention over one token for each empty cell, each unplaced piece and the position.
// The tokens start from the pair network's features, so the two differ only in how they pass messages.
import { concat, LEAST_HALF_FLOAT, type Term } from '../graph.ts';
import type { Heads, Network, NetworkContext } from './definition.ts';
import type { Layers } from './layers.ts';
import { findFeatures } from './pair/features.ts';
import { embed, poolForCells, poolForPieces, slotHeads } from './pair/slots.ts';

const HEAD_WIDTH = 16;
/** Residual branches start small, which keeps the stack stable without normalisation. */
const BRANCH_GAIN = 0.3;

function attend(layers: Layers, tokens: Term, hiddenKeys: Term): Term {
  const [, count, width] = tokens.shape;
  const byHead = (name: string): Term =>
    layers.dense(name, width, [tokens]).reshape(count, width / HEAD_WIDTH, HEAD_WIDTH);
  const scores = byHead('query')
    .transpose(0, 2, 1, 3)
    .matMul(byHead('key').transpose(0, 2, 3, 1));
  const attention = scores
    .mul(HEAD_WIDTH ** -0.5)
    .add(hiddenKeys)
    .softmax();
  const gathered = attention.matMul(byHead('value').transpose(0, 2, 1, 3)).transpose(0, 2, 1, 3);
  return layers.dense('output', width, [gathered.reshape(count, width)], BRANCH_GAIN);
}

export const attention: Network = {
  method: 'puct',
  reads: 'hand-made features',
  symmetric: true,
  usesSlots: true,
  build(context: NetworkContext): Heads {
    const { layers, width, slots } = context;
    const features = findFeatures(context.state, context.condition, slots);
    const pairs = embed(context, 'pairs', features.pairs);
    let tokens = concat(1, [
      layers.dense('cells', width, poolForCells(pairs, features)),
      layers.dense('pieces', width, poolForPieces(pairs, features)),
      embed(context, 'position', features.position),
    ]);
    const used = concat(1, [features.used, features.used, features.used.max(1)]);
    const hiddenKeys = used
      .equal(0)
      .mul(LEAST_HALF_FLOAT)
      .reshape(1, 1, 2 * slots + 1);
    for (let block = 1; block <= context.depth; block++) {
      const inner = layers.within(`block${block}`);
      tokens = tokens.add(attend(inner, tokens, hiddenKeys));
      tokens = tokens.add(
        inner.dense('narrow', width, [inner.dense('widen', 2 * width, [tokens]).relu()], BRANCH_GAIN),
      );
    }
    const [cells, pieces] = [0, slots].map((start) => tokens.slice(1, start, slots));
    return slotHeads(context, features, cells, pieces, tokens.slice(1, 2 * slots, 1));
  },
};
