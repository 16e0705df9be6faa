// The search of self-play. Every turn's chances are a target, so it does not look for the best turn. It draws some turns
// before it knows their outcomes, and gives each one simulation. Choosing them by their outcomes would bias the targets.

import type { Random } from '../../base/random.ts';
import { lowestBit, packedEmptyCells, STATE_WORDS } from '../../env/packed.ts';
import type { Coroutine } from '../../mcts/coroutine.ts';
import { UNTRAINED_EVALUATORS } from '../../mcts/evaluator.ts';
import { EDGES } from '../../mcts/nodes.ts';
import type { Tree } from '../../mcts/tree.ts';
import { ENDGAME_CELLS } from './endgame.ts';

/** A turn's weight in the draw is this plus its prior, which is at most 1. So bad turns get their targets too. */
const EVEN_WEIGHT = 1;

interface Turn {
  readonly choices: readonly [piece: number, cell: number];
  /** The turns with the least are tried, which draws them by their weights without replacement. */
  readonly key: number;
}

/** The turns that the rules leave open. The root's noise favours some of its pieces. */
function openTurns(tree: Tree, random: Random): Turn[] {
  const { nodes, root, noise, noiseShare } = tree;
  const turns: Turn[] = [];
  const pieces = [...noise.keys()].filter((piece) => (nodes.choices[root] >> piece) & 1);
  for (const piece of pieces) {
    const placing = tree.childOf(root, piece);
    const favour = 1 - noiseShare + noiseShare * pieces.length * noise[piece];
    for (let left = nodes.expanded[placing] ? nodes.choices[placing] : 0; left !== 0; left &= left - 1) {
      const edge = placing * EDGES + lowestBit(left);
      const weight = favour * (EVEN_WEIGHT + nodes.priors[root * EDGES + piece] * nodes.priors[edge]);
      if (nodes.edgeWin[edge] > 0)
        turns.push({ choices: [piece, lowestBit(left)], key: -Math.log(1 - random()) / weight });
    }
  }
  return turns;
}

/** Tries some turns where a piece is to be given. Where it is to be placed, the survey before has tried its cells. */
export function* survey(tree: Tree, simulations: number, evaluations: number, random: Random): Coroutine<void> {
  const { nodes, root, tactics } = tree;
  const state = nodes.states.slice(root * STATE_WORDS, (root + 1) * STATE_WORDS);
  if (!nodes.isGiving(root)) {
    // Only a game's first position has had no survey before it.
    if (!nodes.expanded[root]) yield* tree.search(1);
    return;
  }
  tactics.inspect(state, 0);
  if (tactics.safe === 0) return;
  const empty = packedEmptyCells(state, 0);
  const isEndgame = empty <= ENDGAME_CELLS;
  // In the endgame all turns are proven, so their first chances do not matter.
  if (!nodes.expanded[root]) tree.expand(root, isEndgame ? UNTRAINED_EVALUATORS.gnn.evaluate(state) : yield state);
  // A turn that reaches the endgame needs no evaluation.
  const count = empty - 1 > ENDGAME_CELLS ? Math.min(simulations, evaluations) : simulations;
  const turns = openTurns(tree, random).sort((a, b) => a.key - b.key);
  for (const { choices } of isEndgame ? turns : turns.slice(0, count)) yield* tree.simulate(choices);
}
