// Turns the tree of a finished game into samples for a network that scores turns. Every evaluated node is one:
// choosing them by their visits, or by whether they are proven, would bias the chances.

import { bytesOf } from '../../base/bytes.ts';
import { lowestBit, STATE_WORDS } from '../../env/packed.ts';
import { POLICY_SHARPNESS } from '../../mcts/evaluator.ts';
import { EDGES, type Nodes } from '../../mcts/nodes.ts';
import { POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS, writeValueTarget } from '../../model/sample.ts';
import type { GameTree } from '../method.ts';

/** The network's own policy, but from the search's chances. Nothing trains on it; it measures `policy_loss`. */
function writePolicy(bytes: Uint8Array, at: number, { choices, edgeWin, edgeLoss }: Nodes, node: number): void {
  let best = -1;
  for (let left = choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    best = Math.max(best, edgeWin[edge] - edgeLoss[edge]);
  }
  for (let left = choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    const weight = Math.exp(POLICY_SHARPNESS * (edgeWin[edge] - edgeLoss[edge] - best));
    bytes[at + POLICY_TARGET + lowestBit(left)] = Math.round(255 * weight);
  }
}

export function turnSamples({ tree, random }: GameTree): Int32Array {
  const { nodes } = tree;
  const samples = new Int32Array(nodes.count * SAMPLE_WORDS);
  const bytes = bytesOf(samples);
  let count = 0;
  // Children mostly come after their parents, so this order passes on what other paths have learned.
  for (let node = nodes.count - 1; node >= 0; node--) {
    tree.update(node);
    if (!nodes.expanded[node] || !nodes.isGiving(node)) continue;
    for (let word = 0; word < STATE_WORDS; word++)
      samples[count * SAMPLE_WORDS + word] = nodes.states[node * STATE_WORDS + word];
    writePolicy(bytes, count * SAMPLE_BYTES, nodes, node);
    // Rounding to a byte at random keeps a small chance right on average.
    const [win, loss] = [Math.floor(255 * nodes.win[node] + random()), Math.floor(255 * nodes.loss[node] + random())];
    writeValueTarget(bytes, count++ * SAMPLE_BYTES, win / 255, loss / 255);
  }
  return samples.subarray(0, count * SAMPLE_WORDS);
}
