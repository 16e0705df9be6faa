import { STATE_WORDS } from '../../env/packed.ts';
import { type Evaluator, ROW_SIZES } from '../../mcts/evaluator.ts';
import { maskIllegal } from '../../model/sample-rows.ts';
import type { Snapshot } from '../../model/settings.ts';
import { perBackend } from './backend.ts';
import { type Batch, batchesOf } from './batches.ts';
import { readOnce } from './operations.ts';
import type { Runner } from './runner.ts';
import { parameterTensors } from './runner.ts';
import { runnerOf } from './runners.ts';
import * as tf from './tfjs.ts';

// Only the weights used last are kept as tensors, so evaluators need no disposing.
const loaded = perBackend(
  (): { weights?: Float32Array; parts?: Runner['parts']; tensors?: Record<string, tf.Tensor> } => ({}),
);

function load(runner: Runner, weights: Float32Array): Map<string, tf.Tensor> {
  const last = loaded();
  if (last.weights !== weights || last.parts !== runner.parts) {
    tf.dispose(last.tensors);
    last.tensors = Object.fromEntries(parameterTensors(runner, weights.slice()));
    [last.weights, last.parts] = [weights, runner.parts];
  }
  return new Map(Object.entries(last.tensors ?? {}));
}

function rowsOf(runner: Runner, parameters: Map<string, tf.Tensor>, { records, slots }: Batch): tf.Tensor {
  return tf.tidy(() => runner.evaluate({ parameters, states: records, slots }));
}

/** For a back end whose tensors lie in this thread's memory, so that it can answer at once. */
export async function tensorEvaluator(snapshot: Snapshot): Promise<Evaluator<Float32Array>> {
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  const size = ROW_SIZES[runner.method];
  function evaluate(states: Int32Array): Float32Array {
    const rows = new Float32Array((states.length / STATE_WORDS) * size);
    const tensors = load(runner, snapshot.weights);
    for (const batch of batchesOf(snapshot.network, states, STATE_WORDS, 'split')) {
      const tensor = rowsOf(runner, tensors, batch);
      const found = tensor.dataSync<'float32'>();
      tensor.dispose();
      for (const [place, index] of batch.indices.entries())
        rows.set(found.subarray(place * size, (place + 1) * size), index * size);
    }
    return maskIllegal(rows, states);
  }
  return { method: runner.method, batch: Number.POSITIVE_INFINITY, evaluate };
}

/** For any back end, in one pass and one read. */
export async function evaluateWhole(snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  const [batch] = batchesOf(snapshot.network, states, STATE_WORDS, 'whole');
  const tensors = load(runner, snapshot.weights);
  return maskIllegal(await readOnce(rowsOf(runner, tensors, batch)), states);
}
