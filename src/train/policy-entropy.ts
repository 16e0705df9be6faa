// How undecided a network's policy is. One that falls to 0 early has stopped exploring.

import type { Evaluating } from '../device/engine.ts';
import { withEvaluators } from '../device/inference-server.ts';
import { STATE_WORDS } from '../env/packed.ts';
import { ACTIONS } from '../env/position.ts';
import { runBatched } from '../mcts/coroutine.ts';
import { METHODS } from '../methods/index.ts';
import { defineTask } from '../node/task.ts';

function entropyOf(logits: Float32Array): number {
  const top = Math.max(...logits);
  const odds = [...logits].map((logit) => Math.exp(logit - top));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.reduce((sum, each) => (each === 0 ? sum : sum - (each / total) * Math.log(each / total)), 0);
}

/** The mean over packed states, in nats. */
export const POLICY_ENTROPY = defineTask(
  import.meta.url,
  async (input: Evaluating & { readonly states: Int32Array }): Promise<number> => {
    const { states, snapshot } = input;
    const count = states.length / STATE_WORDS;
    const parts = await withEvaluators(input, count, (evaluator, start, end) => {
      const stateAt = (index: number): Int32Array => states.subarray(index * STATE_WORDS, (index + 1) * STATE_WORDS);
      const { predict } = METHODS[evaluator.method];
      const works = Array.from({ length: end - start }, (_, index) =>
        predict(snapshot.condition, stateAt(start + index)),
      );
      return runBatched(works, evaluator);
    });
    return parts.flat().reduce((sum, { result }) => sum + entropyOf(result.subarray(0, ACTIONS)), 0) / count;
  },
);
