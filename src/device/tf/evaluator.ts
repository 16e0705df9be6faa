import { STATE_WORDS } from '../../env/packed.ts';
import { type Evaluator, ROW_SIZES } from '../../mcts/evaluator.ts';
import { maskIllegal } from '../../model/sample-rows.ts';
import type { Snapshot } from '../../model/settings.ts';
import { type Batch, batchesOf } from './batches.ts';
import { readOnce } from './operations.ts';
import { loadParameters } from './parameters.ts';
import type { Runner } from './runner.ts';
import { runnerOf } from './runners.ts';
import * as tf from './tfjs.ts';
import { numbersOf } from './wasm-tensors.ts';

function rowsOf(runner: Runner, parameters: ReadonlyMap<string, tf.Tensor>, { records, slots }: Batch): tf.Tensor {
  return tf.tidy(() => runner.evaluate({ parameters, states: records, slots }));
}

/** For a back end whose tensors lie in this thread's memory, so that it can answer at once. */
export async function tensorEvaluator(snapshot: Snapshot): Promise<Evaluator<Float32Array>> {
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  const size = ROW_SIZES[runner.method];
  // New arrays for every batch would keep the garbage collector busy for a twentieth of a run.
  let room = new Float32Array();
  function evaluate(states: Int32Array): Float32Array {
    const length = (states.length / STATE_WORDS) * size;
    if (room.length < length) room = new Float32Array(length);
    const rows = room.subarray(0, length);
    const tensors = loadParameters(runner, snapshot.weights);
    for (const batch of batchesOf(snapshot.network, states, STATE_WORDS, 'split')) {
      const tensor = rowsOf(runner, tensors, batch);
      const found = tf.getBackend() === 'wasm' ? numbersOf(tensor) : tensor.dataSync<'float32'>();
      for (const [place, index] of batch.indices.entries())
        rows.set(found.subarray(place * size, (place + 1) * size), index * size);
      tensor.dispose();
    }
    return maskIllegal(rows, states);
  }
  return { method: runner.method, batch: Number.POSITIVE_INFINITY, evaluate };
}

/** For any back end, in one pass and one read. */
export async function evaluateWhole(snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  const [batch] = batchesOf(snapshot.network, states, STATE_WORDS, 'whole');
  const tensors = loadParameters(runner, snapshot.weights);
  return maskIllegal(await readOnce(rowsOf(runner, tensors, batch)), states);
}
