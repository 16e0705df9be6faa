// Turns the tree of a finished self-play game into training samples.

import { bytesOf } from '../../base/bytes.ts';
import { STATE_WORDS } from '../../env/packed.ts';
import type { Nodes } from '../../mcts/nodes.ts';
import { improvedPolicy, optionsByVisits } from '../../mcts/results.ts';
import {
  ACTION_VALUE_TARGET,
  actionValueCode,
  POLICY_TARGET,
  SAMPLE_BYTES,
  SAMPLE_WORDS,
  writeValueTarget,
} from '../../model/sample.ts';
import type { GameTree, TargetSettings } from '../method.ts';

/** An unproven action's value is a target once it has had this many visits. */
const TRUSTED_VISITS = 4;
/** An unproven node needs this many times the visits of a proven one to say more than the network did. */
const UNPROVEN_FACTOR = 3;

interface Chances {
  readonly win: number;
  readonly loss: number;
}

/** Value targets for the played line: each position's search, blended with the target of the next. */
function playedValues(nodes: Nodes, played: readonly number[], outcomeShare: number): Map<number, Chances> {
  const values = new Map<number, Chances>();
  let later: Chances = { win: 0, loss: 0 };
  for (const node of played.toReversed()) {
    const next = nodes.isGiving(node) ? { win: later.loss, loss: later.win } : later;
    const share = nodes.isProven(node) ? 0 : outcomeShare;
    later = {
      win: (1 - share) * nodes.win[node] + share * next.win,
      loss: (1 - share) * nodes.loss[node] + share * next.loss,
    };
    values.set(node, later);
  }
  return values;
}

function writeActionTargets(bytes: Uint8Array, nodes: Nodes, node: number, settings: TargetSettings): void {
  const options = optionsByVisits(nodes, node);
  // Where every action loses, there is no policy to learn.
  const policy =
    nodes.upper[node] < 0 ? [] : improvedPolicy(options, nodes.isProven(node) ? 'values' : settings.policy);
  for (const [index, { choice, lower, upper, visits, value }] of options.entries()) {
    bytes[POLICY_TARGET + choice] = Math.round(255 * (policy[index] ?? 0));
    if (lower === upper || visits >= TRUSTED_VISITS) bytes[ACTION_VALUE_TARGET + choice] = actionValueCode(value);
  }
}

export function puctSamples({ tree, played }: GameTree, settings: TargetSettings): Int32Array {
  const { nodes } = tree;
  // Later searches have learned more about the played line than the earlier ones knew.
  for (const node of played.toReversed()) tree.update(node);
  const values = playedValues(nodes, played, settings.outcomeShare);
  const chosen: number[] = [];
  for (let node = 0; node < nodes.count; node++) {
    const choices = nodes.choices[node];
    // The search never evaluates a position that is forced, or that is proven on sight.
    if (nodes.visits[node] === 0 || (choices & (choices - 1)) === 0) continue;
    const enough = settings.innerVisits * (nodes.isProven(node) ? 1 : UNPROVEN_FACTOR);
    if (values.has(node) || (enough > 0 && nodes.visits[node] >= enough)) chosen.push(node);
  }
  const samples = new Int32Array(chosen.length * SAMPLE_WORDS);
  for (const [index, node] of chosen.entries()) {
    samples.set(nodes.states.subarray(node * STATE_WORDS, (node + 1) * STATE_WORDS), index * SAMPLE_WORDS);
    const bytes = bytesOf(samples).subarray(index * SAMPLE_BYTES);
    writeActionTargets(bytes, nodes, node, settings);
    const { win, loss } = values.get(node) ?? { win: nodes.win[node], loss: nodes.loss[node] };
    writeValueTarget(bytes, 0, win, loss);
  }
  return samples;
}
