// A position's policy and value follow from the scores of its turns by the backup rule: they are a search of one
// simulation. So wins at once, unsafe actions and decided positions are right whatever the scores.
import { lowestBit, STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS } from '../../env/position.ts';
import type { WinCondition } from '../../env/rules.ts';
import { EVALUATION_SIZE, type Evaluator, ILLEGAL_LOGIT, UNSOUND_LOGIT } from '../evaluator.ts';
import { Tree } from '../tree.ts';
import { turnSearch } from './search.ts';

/** An action's logit is this many times its chance of a win less its chance of a loss. */
export const POLICY_SHARPNESS = 8;

type ScoreTurns = NonNullable<Evaluator['scoreTurns']>;

function evaluateOne(tree: Tree, scoreTurns: ScoreTurns, state: Int32Array, out: Float32Array): void {
  tree.start(state);
  const { legal } = tree.tactics;
  tree.simulationsLeft = 1;
  if (tree.nextLeaf()) tree.expand(scoreTurns(tree.leaf), 0);
  out.fill(ILLEGAL_LOGIT, 0, ACTIONS);
  for (let left = legal; left !== 0; left &= left - 1) out[tree.actionOf(lowestBit(left))] = UNSOUND_LOGIT;
  for (const { choice, value } of tree.options()) out[tree.actionOf(choice)] = POLICY_SHARPNESS * value;
  const [win, loss] = [tree.nodes.win[tree.root], tree.nodes.loss[tree.root]];
  out.set([win, Math.max(0, 1 - win - loss), loss], ACTIONS);
}

export function turnEvaluator(condition: WinCondition, scoreTurns: ScoreTurns): Evaluator {
  let tree: Tree | undefined;
  return {
    scoreTurns,
    evaluate(states: Int32Array, count: number, out: Float32Array): void {
      tree ??= new Tree(condition, turnSearch({ transpositions: false }));
      for (let index = 0; index < count; index++) {
        const state = states.subarray(index * STATE_WORDS, (index + 1) * STATE_WORDS);
        evaluateOne(tree, scoreTurns, state, out.subarray(index * EVALUATION_SIZE));
      }
    },
  };
}
