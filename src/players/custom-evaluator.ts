// Makes an evaluator of a user's function. The function gets one position at a time, and all that it returns is checked.

import { InputError } from '../base/errors.ts';
import { formatPosition } from '../env/notation.ts';
import { unpack } from '../env/packed.ts';
import { ACTIONS, legalActions, type Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { EVALUATION_SIZE, type Evaluator, type MethodName, ROW_SIZES, UNSOUND_LOGIT } from '../mcts/evaluator.ts';
import type { Chances } from '../mcts/prediction.ts';
import { ROUNDING } from '../model/sample-rows.ts';

/** As a `Prediction`, but the policy need only be in proportion, and is not read where an action is illegal. */
export interface CustomPrediction extends Chances {
  readonly policy: ArrayLike<number>;
  /** For the search by questions: the chances of a win, a draw and a loss after each of the 32 actions, in turn. */
  readonly actions?: ArrayLike<number>;
}

export type CustomEvaluator = (position: Position) => CustomPrediction | Promise<CustomPrediction>;

/** Room for half-precision floats. */
const TOLERANCE = 0.01;

function faultOf({ policy, win, draw, loss }: CustomPrediction, position: Position): string | undefined {
  const isShare = (share: number): boolean => Number.isFinite(share) && share >= -ROUNDING;
  if (policy?.length !== ACTIONS) return `no policy of ${ACTIONS} numbers`;
  const bad = legalActions(position).find((action) => !isShare(policy[action]));
  if (bad !== undefined) return `the probability ${policy[bad]} to action ${bad} (logits need a softmax)`;
  // A chance that was found by subtraction may be just below 0.
  if ([win, draw, loss].every((chance) => chance > -TOLERANCE) && Math.abs(win + draw + loss - 1) <= TOLERANCE) {
    return undefined;
  }
  return `the win, draw and loss ${win}, ${draw} and ${loss}, which are not chances that sum to 1 (logits need a softmax),`;
}

function faultOfActions({ actions }: CustomPrediction, position: Position): string | undefined {
  if (actions?.length !== 3 * ACTIONS)
    return `no \`actions\` of ${3 * ACTIONS} numbers, which the search by questions needs,`;
  const bad = legalActions(position).find(
    (action) => !(Math.abs(actions[3 * action] + actions[3 * action + 1] + actions[3 * action + 2] - 1) <= TOLERANCE),
  );
  return bad === undefined ? undefined : `action ${bad} chances that do not sum to 1`;
}

/** The method of an evaluator that gives a policy and a value, and perhaps each action's chances. */
export function methodOfOutputs(hasActions: boolean): MethodName {
  return hasActions ? 'questions' : 'puct';
}

/** Errors call the function by `name`. */
export function checkedEvaluator(custom: CustomEvaluator, name: string, rules: Rules, hasActions: boolean): Evaluator {
  const method = methodOfOutputs(hasActions);
  async function evaluate(state: Int32Array): Promise<Float32Array> {
    const position = unpack(rules, state);
    const prediction = (await custom(position)) ?? {};
    const fault = faultOf(prediction, position) ?? (hasActions ? faultOfActions(prediction, position) : undefined);
    if (fault) throw new InputError(`${name} gave ${fault} in position "${formatPosition(position)}"`);
    const evaluation = new Float32Array(ROW_SIZES[method]);
    for (const action of legalActions(position)) {
      evaluation[action] = Math.max(UNSOUND_LOGIT, Math.log(Math.max(0, prediction.policy[action])));
    }
    evaluation.set([prediction.win, prediction.draw, prediction.loss], ACTIONS);
    if (hasActions) evaluation.set(prediction.actions as ArrayLike<number>, EVALUATION_SIZE);
    return evaluation;
  }
  return { method, batch: 1, evaluate };
}
