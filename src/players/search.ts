import { requireInteger } from '../base/errors.ts';
import { MAX_SIMULATIONS } from '../base/limits.ts';
import type { Random } from '../base/random.ts';
import { pack, STATE_WORDS } from '../env/packed.ts';
import { type Position, sensibleActions } from '../env/position.ts';
import { fullGame } from '../env/rules.ts';
import { mapPosition, randomSymmetry } from '../env/symmetry.ts';
import { EVALUATION_SIZE, type Evaluator, predict } from '../mcts/evaluator.ts';
import type { PuctSettings } from '../mcts/puct.ts';
import type { TurnSettings } from '../mcts/questions/search.ts';
import { rulesFor, runSearch } from '../mcts/search.ts';
import { Tree } from '../mcts/tree.ts';
import { bestAction, EXPLAIN, type ExplainingPlayer, readSearch, type SearchReport } from './search-report.ts';

export const PLAY_SETTINGS: PuctSettings & TurnSettings = {
  exploration: 1.5,
  pruneUnsafe: true,
  proofs: true,
  transpositions: true,
  backup: 'best',
  competes: true,
};

// A move is searched from start to end without yielding, so all players can share these.
const trees = new Map<string, Tree>();

/** The policy's favourite safe action in each position, from one batch. */
export function favouriteActions(evaluator: Evaluator, positions: readonly Position[]): number[] {
  const states = new Int32Array(positions.length * STATE_WORDS);
  for (const [index, position] of positions.entries()) pack(position, states, index * STATE_WORDS);
  const out = new Float32Array(positions.length * EVALUATION_SIZE);
  evaluator.evaluate(states, positions.length, out);
  return positions.map((position, index) => {
    const logits = out.subarray(index * EVALUATION_SIZE);
    return sensibleActions(position).reduce((best, action) => (logits[action] > logits[best] ? action : best));
  });
}

function search(evaluator: Evaluator, position: Position, simulations: number): Tree {
  const key = `${position.rules} ${'scoreTurns' in evaluator}`;
  const tree = trees.get(key) ?? new Tree(fullGame(position.rules), rulesFor(evaluator, PLAY_SETTINGS));
  trees.set(key, tree);
  tree.start(pack(position));
  runSearch(tree, evaluator, simulations);
  return tree;
}

/** Tree search guided by `evaluator`; with 0 simulations, its policy's favourite safe action. */
export function searchPlayer(evaluator: Evaluator, simulations: number): ExplainingPlayer {
  requireInteger('the number of simulations', simulations, 0, MAX_SIMULATIONS);
  return {
    act(position: Position, random: Random): number {
      const actions = sensibleActions(position);
      if (actions.length === 1) return actions[0];
      if (simulations === 0) return favouriteActions(evaluator, [position])[0];
      // The search breaks ties by order, so a random symmetry is what makes its games differ.
      const symmetry = randomSymmetry(position.rules, random);
      return bestAction(search(evaluator, mapPosition(symmetry, position), simulations), symmetry);
    },
    [EXPLAIN](position: Position, random: Random): SearchReport {
      const symmetry = randomSymmetry(position.rules, random);
      // The first simulation is the evaluator's own opinion.
      const tree = search(evaluator, mapPosition(symmetry, position), Math.max(1, simulations));
      const choice = simulations === 0 ? favouriteActions(evaluator, [position])[0] : bestAction(tree, symmetry);
      const findings = readSearch(tree, symmetry, 'scoreTurns' in evaluator);
      return { choice, prediction: predict(evaluator, position), findings };
    },
  };
}
