// An evaluator that is not ours: it is asked one position at a time, may take its time, and is checked.

import { InputError } from '../base/errors.ts';
import { formatPosition } from '../env/notation.ts';
import { unpack } from '../env/packed.ts';
import { ACTIONS, legalActions, type Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { EVALUATION_SIZE, type Evaluator, ROW_SIZES, UNSOUND_LOGIT } from '../mcts/evaluator.ts';
import { ROUNDING } from '../model/sample-rows.ts';
import { evaluatorPlayer } from './search.ts';
import type { Chances, ExplainingPlayer } from './search-report.ts';

/** As a `Prediction`, but the policy need only be in proportion, and is not read where an action is illegal. */
export interface Opinion extends Chances {
  readonly policy: ArrayLike<number>;
  /** For the search by questions: the chances of a win, a draw and a loss after each of the 32 actions, in turn. */
  readonly actions?: ArrayLike<number>;
}

export type Guide = (position: Position) => Opinion | Promise<Opinion>;

/** Room for half-precision floats. */
const TOLERANCE = 0.01;

function faultOf({ policy, win, draw, loss }: Opinion, position: Position): string | undefined {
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

function faultOfActions({ actions }: Opinion, position: Position): string | undefined {
  if (actions?.length !== 3 * ACTIONS)
    return `no \`actions\` of ${3 * ACTIONS} numbers, which the search by questions needs,`;
  const bad = legalActions(position).find(
    (action) => !(Math.abs(actions[3 * action] + actions[3 * action + 1] + actions[3 * action + 2] - 1) <= TOLERANCE),
  );
  return bad === undefined ? undefined : `action ${bad} chances that do not sum to 1`;
}

/** `name` is for complaints about the guide. */
export function guideEvaluator(guide: Guide, name: string, rules: Rules, method: 'puct' | 'questions'): Evaluator {
  async function evaluate(state: Int32Array): Promise<Float32Array> {
    const position = unpack(rules, state);
    const opinion = (await guide(position)) ?? {};
    const fault =
      faultOf(opinion, position) ?? (method === 'questions' ? faultOfActions(opinion, position) : undefined);
    if (fault) throw new InputError(`${name} gave ${fault} in position "${formatPosition(position)}"`);
    const evaluation = new Float32Array(ROW_SIZES[method]);
    for (const action of legalActions(position)) {
      evaluation[action] = Math.max(UNSOUND_LOGIT, Math.log(Math.max(0, opinion.policy[action])));
    }
    evaluation.set([opinion.win, opinion.draw, opinion.loss], ACTIONS);
    if (method === 'questions') evaluation.set(opinion.actions as ArrayLike<number>, EVALUATION_SIZE);
    return evaluation;
  }
  return { method, batch: 1, evaluate };
}

/** Its answers are promises, even where it need not ask the guide. */
export function guidedPlayer(...search: Parameters<typeof evaluatorPlayer>): ExplainingPlayer {
  const player = evaluatorPlayer(...search);
  return { ...player, act: async (position, random) => player.act(position, random) };
}
