// A network's outputs as other programs get them. mcts/prediction.ts is the plain twin.

import type { WinCondition } from '../../env/rules.ts';
import { ILLEGAL_LOGIT, UNSOUND_LOGIT } from '../../mcts/evaluator.ts';
import { concat, type Term } from '../graph.ts';
import { definitionOf, graphOf } from '../network.ts';
import { sightOf, turnsOf } from '../networks/boards.ts';
import { choose } from '../networks/layers.ts';
import type { NetworkSettings } from '../settings.ts';

/** Masked logits; the chances of a win, a draw and a loss; and the logits of those for each action and turn, if it has them. */
export function exportedOutputs(
  network: NetworkSettings,
  condition: WinCondition,
  illegalLogit = ILLEGAL_LOGIT,
): Record<string, Term> {
  const { state, logits, legal, value, actionValues, turns: ofTurns } = graphOf(network, condition);
  const illegal = legal.equal(0);
  const policy = logits.mul(legal).add(illegal.mul(illegalLogit));
  const { knowsTheRules, learnsSafeActionsOnly } = definitionOf(network);
  if (knowsTheRules) return { policy, value: value.softmax() };
  // The search settles these positions by the rules, so the other networks never learn them.
  const turns = turnsOf(state, condition, 16);
  const { sensible, won, lost } = sightOf(turns);
  const drawn = turns.used.sum(2).reshape(1).equal(1).sub(won).sub(lost).relu();
  const unsound = sensible.add(illegal).equal(0);
  const favouriteIsUnsound = policy.equal(policy.max(1)).mul(unsound).max(1);
  const ruledOut = learnsSafeActionsOnly ? unsound : unsound.mul(favouriteIsUnsound.add(won).atMost(1));
  return {
    policy: policy.mul(ruledOut.equal(0)).add(ruledOut.mul(UNSOUND_LOGIT)),
    value: choose(won.add(drawn).add(lost), concat(1, [won, drawn, lost]), value.softmax()),
    ...(actionValues.shape.length > 2 && { actions: actionValues }),
    ...(ofTurns && { turns: ofTurns.slice(3, 1, 3) }),
  };
}
