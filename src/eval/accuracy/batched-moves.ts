// Plays a model's move in many positions, with their evaluations in shared batches. It never reaches the solver.

import { createRandom } from '../../base/random.ts';
import type { Engine, Evaluating } from '../../device/engine.ts';
import { withEvaluators } from '../../device/inference-server.ts';
import { runBatched } from '../../mcts/coroutine.ts';
import { type Model, snapshotOf } from '../../model/model.ts';
import { chunksOf } from '../../node/in-order.ts';
import { defineTask } from '../../node/task.ts';
import { chooseAction } from '../../players/search.ts';
import type { MoveRequest, TimedMove } from '../players/move-request.ts';

/** A task has about this many evaluations, so that many workers can share a small sample. */
const TASK_EVALUATIONS = 250;
/** A back end that wants large batches gets up to this many positions in a task, whatever their simulations. */
const MOST_POSITIONS = 250;

interface MoveBatch extends Evaluating {
  readonly simulations: number;
  readonly requests: readonly MoveRequest[];
}

const CHOOSE_MOVES = defineTask(import.meta.url, async (batch: MoveBatch): Promise<TimedMove[]> => {
  const { requests, simulations } = batch;
  const begun = performance.now();
  const parts = await withEvaluators(batch, requests.length, (evaluator, start, end) => {
    const searches = requests
      .slice(start, end)
      .map(({ position, seed }) => chooseAction(evaluator.method, position, { simulations }, createRandom(seed)));
    return runBatched(searches, evaluator);
  });
  const milliseconds = (performance.now() - begun) / requests.length;
  return parts.flat().map(({ result }) => ({ action: result, milliseconds }));
});

/** The moves that `net:N` plays with this model. */
export async function batchedMoves(
  engine: Engine,
  model: Model,
  simulations: number,
  requests: readonly MoveRequest[],
): Promise<TimedMove[]> {
  const snapshot = snapshotOf(model);
  const size = Math.max(Math.ceil(TASK_EVALUATIONS / (simulations || 1)), Math.min(engine.leastBatch, MOST_POSITIONS));
  const batches = chunksOf(requests, size);
  const tasks = batches.map((batch) => engine.run(CHOOSE_MOVES, { snapshot, simulations, requests: batch }));
  return (await Promise.all(tasks)).flat();
}
