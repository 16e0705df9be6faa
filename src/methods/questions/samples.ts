// Each position of a game is a sample, with the backed-up chances of every action that was tried. None is chosen by its outcome.

import { bytesOf } from '../../base/bytes.ts';
import { countBits, lowestBit, packedEmptyCells, STATE_WORDS } from '../../env/packed.ts';
import { EDGES, NO_NODE } from '../../mcts/nodes.ts';
import { refreshEdges } from '../../mcts/questions/products.ts';
import {
  ACTION_VALUE_TARGET,
  POLICY_TARGET,
  SAMPLE_BYTES,
  SAMPLE_WORDS,
  writeValueTarget,
} from '../../model/sample.ts';
import { chancesCode } from '../chances-code.ts';
import type { GameTree, TargetSettings } from '../method.ts';

/** With fewer empty cells, the tree decides a position almost on sight. */
export const FEWEST_EMPTY = 4;
/** The policy favours the better values by this exponent. */
const SHARPNESS = 12;

function writeSample(bytes: Uint8Array, { tree, random }: GameTree, node: number, { policy }: TargetSettings): void {
  const { nodes } = tree;
  refreshEdges(nodes, node);
  const weights = new Float32Array(EDGES);
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const [choice, edge] = [lowestBit(left), node * EDGES + lowestBit(left)];
    const [win, loss] = [nodes.edgeWin[edge], nodes.edgeLoss[edge]];
    if (nodes.children[edge] !== NO_NODE || win === 1)
      bytes[ACTION_VALUE_TARGET + choice] = chancesCode(win, loss, random);
    weights[choice] = policy === 'visits' ? nodes.edgeVisits[edge] : Math.exp(SHARPNESS * (win - loss));
  }
  // A node that was proven on sight may have no visits, and then has no policy target.
  const top = Math.max(...weights) || 1;
  for (const [choice, weight] of weights.entries())
    bytes[POLICY_TARGET + choice] = Math.floor((255 * weight) / top + random() * Number(weight < top));
  writeValueTarget(bytes, 0, nodes.win[node], nodes.loss[node]);
}

export function questionSamples(game: GameTree, settings: TargetSettings): Int32Array {
  const { tree, played } = game;
  const { nodes } = tree;
  // Later searches have learned more about the played line than the earlier ones knew.
  for (const node of played.toReversed()) tree.update(node);
  const chosen = played.filter(
    (node) =>
      nodes.visits[node] > 0 &&
      countBits(nodes.choices[node]) > 1 &&
      packedEmptyCells(nodes.states, node * STATE_WORDS) >= FEWEST_EMPTY,
  );
  const samples = new Int32Array(chosen.length * SAMPLE_WORDS);
  for (const [index, node] of chosen.entries()) {
    samples.set(nodes.states.subarray(node * STATE_WORDS, (node + 1) * STATE_WORDS), index * SAMPLE_WORDS);
    writeSample(bytesOf(samples).subarray(index * SAMPLE_BYTES), game, node, settings);
  }
  return samples;
}
