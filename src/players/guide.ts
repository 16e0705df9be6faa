// An evaluator that is not ours: it is asked one position at a time, may take its time, and is checked.

import { InputError } from '../base/errors.ts';
import { formatPosition } from '../env/notation.ts';
import { unpack } from '../env/packed.ts';
import { ACTIONS, legalActions, type Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { EVALUATION_SIZE, type Evaluator, UNSOUND_LOGIT } from '../mcts/evaluator.ts';
import { ROUNDING } from '../model/sample-rows.ts';
import { searchPlayer } from './search.ts';
import type { Chances, ExplainingPlayer } from './search-report.ts';

/** As a `Prediction`, but the policy need only be in proportion, and is not read where an action is illegal. */
export interface Opinion extends Chances {
  readonly policy: ArrayLike<number>;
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

function evaluatorOf(guide: Guide, name: string, rules: Rules): Evaluator {
  async function evaluate(state: Int32Array): Promise<Float32Array> {
    const position = unpack(rules, state);
    const opinion = (await guide(position)) ?? {};
    const fault = faultOf(opinion, position);
    if (fault) throw new InputError(`${name} gave ${fault} in position "${formatPosition(position)}"`);
    const evaluation = new Float32Array(EVALUATION_SIZE);
    for (const action of legalActions(position)) {
      evaluation[action] = Math.max(UNSOUND_LOGIT, Math.log(Math.max(0, opinion.policy[action])));
    }
    evaluation.set([opinion.win, opinion.draw, opinion.loss], ACTIONS);
    return evaluation;
  }
  return { method: 'puct', batch: 1, evaluate };
}

/** `name` is for complaints about the guide. Its answers are promises, even where it need not ask the guide. */
export function guidedPlayer(guide: Guide, simulations: number, name: string): ExplainingPlayer {
  const player = searchPlayer((rules) => evaluatorOf(guide, name, rules), simulations);
  return { ...player, act: async (position, random) => player.act(position, random) };
}
