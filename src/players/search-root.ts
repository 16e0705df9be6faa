// One search as a self-play loop wants it: the statistics of the root's actions, and an action drawn from them.

import type { Random } from '../base/random.ts';
import type { Position } from '../env/position.ts';
import type { Coroutine } from '../mcts/coroutine.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { sampleIndex } from '../mcts/noise.ts';
import { predictionOf } from '../mcts/prediction.ts';
import { evaluationOf, type Search, searchTree } from './search.ts';
import { actionBefore, bestAction } from './search-report.ts';

export interface SearchedAction {
  readonly action: number;
  readonly visits: number;
  /** The network's probability, before any noise. Those of a search sum to 1. */
  readonly prior: number;
  /** From -1 to 1, for the side that takes the action. */
  readonly value: number;
}

export interface SearchResult {
  readonly action: number;
  /** From -1 to 1, for the side to act. */
  readonly value: number;
  /** The actions that the search may choose, in ascending order. */
  readonly actions: readonly SearchedAction[];
}

/** Draws by visits to the power of 1 / temperature. Without any visits, the priors stand in for them. */
function drawAction(actions: readonly SearchedAction[], temperature: number, random: Random): number {
  const weights = actions.map((each) => (actions.some(({ visits }) => visits > 0) ? each.visits : each.prior));
  const top = Math.max(...weights);
  if (temperature === 0) return actions[weights.indexOf(top)].action;
  const sharpened = weights.map((weight) => (weight / top) ** (1 / temperature));
  return actions[sampleIndex(sharpened, random)].action;
}

export function* searchRoot(
  method: MethodName,
  position: Position,
  how: Search,
  temperature: number,
  random: Random,
): Coroutine<SearchResult> {
  const { policy } = predictionOf(yield* evaluationOf(method, position), position);
  // The first simulation only evaluates the root.
  const atLeastOne = { ...how, simulations: Math.max(1, how.simulations) };
  return yield* searchTree(method, position, atLeastOne, random, (tree, symmetry) => {
    const { nodes, root } = tree;
    const options = tree
      .options()
      .map((option) => ({ ...option, action: actionBefore(symmetry, tree.actionOf(option.choice)) }))
      .sort((a, b) => a.action - b.action);
    const total = options.reduce((sum, { action }) => sum + policy[action], 0);
    const actions = options.map(({ action, visits, value }) => ({
      action,
      visits,
      prior: policy[action] / total,
      value,
    }));
    // A proof may come after few visits, so visits say nothing of a proven root, or of an action that is proven to lose.
    const playable = actions.filter((_, index) => options[index].upper > -1);
    const isDrawn = (temperature > 0 || how.simulations === 0) && !nodes.isProven(root) && playable.length > 0;
    const action = isDrawn ? drawAction(playable, temperature, random) : bestAction(tree, symmetry);
    return { action, value: nodes.win[root] - nodes.loss[root], actions };
  });
}
