// Each position of a game in which a piece was given is a sample, and so is each position in which to place that follows
// from it. They lie side by side, so that one pass of the network serves them all.

import { bytesOf } from '../../base/bytes.ts';
import { lowestBit, packedEmptyCells, STATE_WORDS } from '../../env/packed.ts';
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
import type { GameTree } from '../method.ts';
import { FEWEST_EMPTY } from '../questions/samples.ts';

/** The policy favours the better values by this exponent. */
const SHARPNESS = 5;

function writeSample(bytes: Uint8Array, { tree, random }: GameTree, node: number): void {
  const { nodes } = tree;
  refreshEdges(nodes, node);
  const weightOf = (edge: number): number => Math.exp(SHARPNESS * (nodes.edgeWin[edge] - nodes.edgeLoss[edge]));
  let top = Number.MIN_VALUE;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1)
    top = Math.max(top, weightOf(node * EDGES + lowestBit(left)));
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const [choice, edge] = [lowestBit(left), node * EDGES + lowestBit(left)];
    // The least share is 1, since the policy is trained among the actions that have one.
    bytes[POLICY_TARGET + choice] = Math.max(1, Math.round((255 * weightOf(edge)) / top));
    if (nodes.edgeVisits[edge] > 0 || nodes.edgeWin[edge] === 1)
      bytes[ACTION_VALUE_TARGET + choice] = chancesCode(nodes.edgeWin[edge], nodes.edgeLoss[edge], random);
  }
  writeValueTarget(bytes, 0, nodes.win[node], nodes.loss[node]);
}

export function gnnSamples(game: GameTree): Int32Array {
  const { tree, played } = game;
  const { nodes } = tree;
  // Later searches have learned more about the played line than the earlier ones knew.
  for (const node of played.toReversed()) tree.update(node);
  const chosen: number[] = [];
  for (const node of played) {
    if (
      !nodes.isGiving(node) ||
      nodes.visits[node] === 0 ||
      packedEmptyCells(nodes.states, node * STATE_WORDS) < FEWEST_EMPTY
    )
      continue;
    const children = nodes.children.subarray(node * EDGES, (node + 1) * EDGES);
    chosen.push(node, ...children.filter((child) => child !== NO_NODE && nodes.visits[child] > 0));
  }
  const samples = new Int32Array(chosen.length * SAMPLE_WORDS);
  for (const [index, node] of chosen.entries()) {
    samples.set(nodes.states.subarray(node * STATE_WORDS, (node + 1) * STATE_WORDS), index * SAMPLE_WORDS);
    writeSample(bytesOf(samples).subarray(index * SAMPLE_BYTES), game, node);
  }
  return samples;
}
