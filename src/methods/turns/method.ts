// The search by questions, for a network that gives the chances of every turn: each piece on each cell.

import { bytesOf } from '../../base/bytes.ts';
import { lowestBit, packedHand, STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS, NONE, PLACE } from '../../env/position.ts';
import type { WinCondition } from '../../env/rules.ts';
import type { Coroutine } from '../../mcts/coroutine.ts';
import { EVALUATION_SIZE, ILLEGAL_LOGIT, POLICY_SHARPNESS, UNSOUND_LOGIT } from '../../mcts/evaluator.ts';
import type { QuestionSettings } from '../../mcts/questions/search.ts';
import { questionSearch } from '../../mcts/questions/search.ts';
import { withTree } from '../../mcts/spare-trees.ts';
import type { SearchStrategy } from '../../mcts/tree.ts';
import { POLICY_TARGET, SAMPLE_WORDS } from '../../model/sample.ts';
import { type Method, PUCT_PATHS } from '../method.ts';
import { valueTarget } from '../targets.ts';
import { expandTurns, inheritScores } from './expansion.ts';
import { turnSamples } from './samples.ts';

function strategy(settings: QuestionSettings): SearchStrategy {
  return questionSearch({ prepare: inheritScores, expand: expandTurns }, settings);
}

/** A search of one simulation. So wins at once, unsafe actions and decided positions are right whatever the scores. */
function predict(condition: WinCondition, state: Int32Array): Coroutine<Float32Array> {
  const kind = { name: 'prediction of turns', condition, strategy: () => strategy({ transpositions: false }) };
  return withTree(kind, state, function* (tree) {
    const { legal } = tree.tactics;
    yield* tree.search(1);
    const evaluation = new Float32Array(EVALUATION_SIZE).fill(ILLEGAL_LOGIT);
    for (let left = legal; left !== 0; left &= left - 1) evaluation[tree.actionOf(lowestBit(left))] = UNSOUND_LOGIT;
    for (const { choice, value } of tree.options()) evaluation[tree.actionOf(choice)] = POLICY_SHARPNESS * value;
    const [win, loss] = [tree.nodes.win[tree.root], tree.nodes.loss[tree.root]];
    evaluation.set([win, Math.max(0, 1 - win - loss), loss], ACTIONS);
    return evaluation;
  });
}

/** The mean cross-entropy of the predicted policy against the samples' targets. */
function* policyLoss(condition: WinCondition, samples: Int32Array): Coroutine<number> {
  let loss = 0;
  for (let at = 0; at < samples.length; at += SAMPLE_WORDS) {
    const first = packedHand(samples, at) === NONE ? 0 : PLACE;
    const logits = (yield* predict(condition, samples.subarray(at, at + STATE_WORDS))).subarray(first, first + 16);
    const targets = bytesOf(samples).subarray(4 * at + POLICY_TARGET, 4 * at + POLICY_TARGET + 16);
    const scale = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0));
    const total = targets.reduce((sum, target) => sum + target, 0);
    // A game record may hold an unsound action, which this policy rules out rather than weighs.
    for (const [choice, target] of targets.entries()) {
      if (target > 0 && logits[choice] > UNSOUND_LOGIT) loss += (target / total) * (scale - logits[choice]);
    }
  }
  return loss / (samples.length / SAMPLE_WORDS);
}

export const turnsMethod: Method = {
  searches: ['questions'],
  unusedKeys: ({ selfPlay, training }) => [
    ...PUCT_PATHS,
    'targets.outcomeShare',
    'targets.innerVisits',
    'training.actionValueWeight',
    // No policy is trained, so its target only weighs the actions that are drawn.
    ...(selfPlay.temperature === 0 ? ['targets.policy'] : []),
    // With AdamW the kernel takes whole steps, and splits a batch in its own way.
    ...(training.optimizer === 'adamw' ? ['training.shards'] : []),
  ],
  caches: false,
  groupsSamples: false,
  strategy,
  predict,
  samplesOf: turnSamples,
  // A turn ends where a piece is to be given.
  targetsOf: (samples, weights) => ({ value: valueTarget(samples, weights.value, () => true) }),
  policyLoss,
};
