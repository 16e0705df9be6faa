// The default method. Its network gives a policy, a value and the chances of every turn, so one evaluation covers two
// actions, as with `turns`. Players run the search by questions, and self-play the survey of survey.ts.

import { countBits, lowestBit, packedHand, STATE_WORDS } from '../../env/packed.ts';
import { NONE, PLACE } from '../../env/position.ts';
import type { WinCondition } from '../../env/rules.ts';
import { prove } from '../../mcts/backup.ts';
import type { Coroutine } from '../../mcts/coroutine.ts';
import { actionChancesAt, ROW_SIZES, TURN_LOGITS, TURN_SCORES, UNSOUND_LOGIT } from '../../mcts/evaluator.ts';
import { NO_NODE } from '../../mcts/nodes.ts';
import { questionSearch } from '../../mcts/questions/search.ts';
import { Tactics } from '../../mcts/tactics.ts';
import type { SearchStrategy, Tree } from '../../mcts/tree.ts';
import { type Method, PUCT_PATHS, type SearchSettings } from '../method.ts';
import { chancesTarget, isSearched, policyTarget, valueTarget } from '../targets.ts';
import { expandTurns, inheritScores } from '../turns/expansion.ts';
import { ENDGAME_CELLS, endgameValue } from './endgame.ts';
import { gnnSamples } from './samples.ts';
import { survey } from './survey.ts';

function expand(tree: Tree, node: number, row: Float32Array): void {
  expandTurns(tree, node, row.subarray(TURN_SCORES), { gives: row, turns: row.subarray(TURN_LOGITS) });
}

/** In self-play, a position of the endgame is proven as soon as it has a node. */
function proveOrInherit(tree: Tree, node: number, parent: number): boolean {
  const { nodes, tactics, condition } = tree;
  if (!nodes.isGiving(node) || parent === NO_NODE || countBits(tactics.empty) > ENDGAME_CELLS)
    return inheritScores(tree, node, parent);
  const value = endgameValue(condition, nodes.states, node * STATE_WORDS, tactics.legal, tactics.safe);
  prove(nodes, node, value, 2 * countBits(tactics.empty));
  return false;
}

function strategy(settings: SearchSettings): SearchStrategy {
  return questionSearch({ prepare: settings.competes ? inheritScores : proveOrInherit, expand }, settings);
}

/** The network has learned only the actions that the rules leave open, so the rules give the others their chances. */
function* predict(condition: WinCondition, state: Int32Array): Coroutine<Float32Array> {
  const row = (yield state).slice(0, ROW_SIZES.questions);
  const tactics = new Tactics(condition);
  tactics.inspect(state, 0);
  const { legal, safe, wins } = tactics;
  for (let left = legal; left !== 0; left &= left - 1) {
    const [bit, action] = [left & -left, lowestBit(left) + (packedHand(state, 0) === NONE ? 0 : PLACE)];
    if (!(bit & (wins || safe || legal))) row[action] = UNSOUND_LOGIT;
    if (bit & wins) row.set([1, 0, 0], actionChancesAt(action));
    else if (!(bit & safe)) row.set([0, 0, 1], actionChancesAt(action));
  }
  return row;
}

export const gnnMethod: Method = {
  searches: ['questions'],
  unusedKeys: () => [
    ...PUCT_PATHS,
    // The survey tries turns that all differ, and its visits say nothing of their worth.
    'search.transpositions',
    'targets.policy',
    'targets.outcomeShare',
    'targets.innerVisits',
  ],
  caches: false,
  groupsSamples: true,
  strategy,
  selfPlaySearch: survey,
  predict,
  samplesOf: gnnSamples,
  targetsOf: (samples, weights) => ({
    policy: policyTarget(samples, { amongSearched: true }),
    // The value of a position in which to place is the chances of the give before it, which a search has given a target.
    value: valueTarget(samples, weights.value, isSearched),
    actionValues: chancesTarget(samples, weights.actionValues),
  }),
};
