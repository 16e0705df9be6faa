// This network puts each unplaced piece on each empty cell and scores the position that results; the
// policy and the value follow from those scores. methods/turns does the same with the kernel's scores.

import { POLICY_SHARPNESS, UNSOUND_LOGIT } from '../../../mcts/evaluator.ts';
import { LEAST_CHANCE, LEAST_DOUBT } from '../../../mcts/questions/products.ts';
import { concat, type Term } from '../../graph.ts';
import { sightOf, turnsOf } from '../boards.ts';
import type { Heads, Network, NetworkContext } from '../definition.ts';
import { choose, not } from '../layers.ts';
import { featuresVersion } from './features/vocabulary.ts';
import { turnsEvaluator } from './kernel.ts';
import { changeRules } from './other-rules.ts';
import { featureRows, ownRows, scorerOf } from './scorer.ts';

/** Stands for 0 under a logarithm. */
const TINY = 1e-30;

function bounded(chance: Term, least: number): Term {
  return chance
    .mul(-1)
    .atMost(-least)
    .mul(-1)
    .atMost(1 - least);
}

/** The chance that all actions fail, from that of each along the last axis: its namesake in mcts/questions/products.ts. */
function allFail(chances: Term, used: Term): Term {
  const each = chances.mul(used).add(used.equal(0));
  const least = each.mul(-1).max(2).mul(-1);
  const mean = each.add(TINY).log().sum(2).add(least.add(TINY).log()).mul(0.5).exp();
  const chance = choose(least.equal(0).add(least.equal(1)), least, bounded(mean, LEAST_DOUBT));
  return chance.reshape(1, chances.shape[1]);
}

function build(context: NetworkContext): Heads {
  const { state, condition, slots } = context;
  const turns = turnsOf(state, condition, slots);
  const { before, after, wins, loses, used } = turns;
  const score = scorerOf(context);
  const scores = bounded(score(featureRows(condition, after), after.emptyCells).softmax(), LEAST_CHANCE);
  // After a safe placement that leaves one cell or none, the game is drawn.
  const undecided = wins.add(loses).equal(0).mul(used.sum(2).atMost(3).equal(3));
  const [turnWin, turnLoss] = [0, 2].map((outcome) => scores.slice(1, outcome, 1).reshape(slots, slots).mul(undecided));
  const [placerWins, placerLoses] = [turnWin.add(wins), turnLoss.add(loses)];

  const actionWin = turns.ofActions(placerWins, allFail(placerLoses, used));
  const actionLoss = turns.ofActions(placerLoses, not(allFail(not(placerWins), used)));
  const [win, loss] = [not(allFail(not(actionWin), used)), allFail(actionLoss, used)];
  const actionValues = turns.spread(actionWin.sub(actionLoss));
  const { sensible } = sightOf(turns);
  return {
    policy: actionValues.mul(sensible).mul(POLICY_SHARPNESS).add(sensible.equal(0).mul(UNSOUND_LOGIT)),
    value: concat(2, [win, not(win.add(loss)).relu(), loss])
      .reshape(3)
      .add(TINY)
      .log(),
    actionValues,
    // What it would say of this position after a turn.
    trained: { value: score([ownRows(condition, before)], before.emptyCells) },
  };
}

export const turns: Network = {
  method: 'turns',
  reads: 'hand-made features',
  symmetric: true,
  usesSlots: true,
  knowsTheRules: true,
  featuresVersion,
  changeRules,
  kernel: turnsEvaluator,
  build,
};
