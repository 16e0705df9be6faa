// A thread's part in judging a checkpoint. It sees positions, and never their labels.

import { createRandom } from '../base/random.ts';
import type { Evaluating } from '../device/device.ts';
import { withEvaluators } from '../device/exchange.ts';
import type { MoveRequest } from '../eval/players/move-request.ts';
import { runBatched } from '../mcts/coroutine.ts';
import { defineTask } from '../node/task.ts';
import { chooseAction } from '../players/search.ts';

interface Paper extends Evaluating {
  readonly simulations: number;
  readonly questions: readonly MoveRequest[];
}

/** What `net:N` plays, with the positions side by side as in self-play. */
export const EXAMINE = defineTask(import.meta.url, async (paper: Paper): Promise<number[]> => {
  const parts = await withEvaluators(paper, paper.questions.length, (evaluator, start, end) => {
    const searches = paper.questions
      .slice(start, end)
      .map(({ position, seed }) =>
        chooseAction(evaluator.method, position, { simulations: paper.simulations }, createRandom(seed)),
      );
    return runBatched(searches, evaluator);
  });
  return parts.flat().map(({ result }) => result);
});
