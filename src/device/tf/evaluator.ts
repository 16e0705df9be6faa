import { STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS } from '../../env/position.ts';
import { type Evaluator, ILLEGAL_LOGIT, ROW_SIZES } from '../../mcts/evaluator.ts';
import { legalMasks } from '../../model/sample-rows.ts';
import type { Snapshot } from '../../model/settings.ts';
import { perBackend } from './backend.ts';
import { type Batch, batchesOf } from './batches.ts';
import { readOnce } from './operations.ts';
import type { Runner } from './runner.ts';
import { partsOf, softmax, splitTensor } from './runner.ts';
import { runnerOf } from './runners.ts';
import * as tf from './tfjs.ts';

// Only the weights used last are kept as tensors, so evaluators need no disposing.
const loaded = perBackend((): { weights?: Float32Array; tensors?: Record<string, tf.Tensor> } => ({}));

function load(runner: Runner, weights: Float32Array): Map<string, tf.Tensor> {
  const last = loaded();
  if (last.weights !== weights) {
    tf.dispose(last.tensors);
    last.tensors = tf.tidy(() => Object.fromEntries(splitTensor(partsOf(runner), tf.tensor(weights.slice()))));
    last.weights = weights;
  }
  return new Map(Object.entries(last.tensors ?? {}));
}

/** The twin of `chancesOfValue`, for a head with one value. */
function chancesOf(value: tf.Tensor): tf.Tensor {
  if (value.shape[1] === 3) return softmax(value);
  const within = tf.clipByValue(value, -1, 1);
  return tf.concat([tf.relu(within), tf.sub(1, tf.abs(within)), tf.relu(tf.neg(within))], 1);
}

/** The rows are not yet masked, since that costs less on the host. Call it inside `tf.tidy`. */
function rowsOf(runner: Runner, parameters: Map<string, tf.Tensor>, { records, slots }: Batch): tf.Tensor {
  const { policy, value, actionValues } = runner.evaluate({ parameters, states: records, slots });
  const ofActions = actionValues ? [tf.reshape(softmax(actionValues), [-1, 3 * ACTIONS])] : [];
  return tf.concat([policy as tf.Tensor, chancesOf(value as tf.Tensor), ...ofActions], 1);
}

function masked(rows: Float32Array, states: Int32Array): Float32Array {
  const legal = legalMasks(states);
  const size = (rows.length * ACTIONS) / legal.length;
  for (let at = 0; at < legal.length; at++) {
    if (!legal[at]) rows[Math.floor(at / ACTIONS) * size + (at % ACTIONS)] = ILLEGAL_LOGIT;
  }
  return rows;
}

/** For a back end whose tensors lie in this thread's memory, so that it can answer at once. */
export async function tensorEvaluator(snapshot: Snapshot): Promise<Evaluator<Float32Array>> {
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  const size = ROW_SIZES[runner.method];
  function evaluate(states: Int32Array): Float32Array {
    const rows = new Float32Array((states.length / STATE_WORDS) * size);
    const tensors = load(runner, snapshot.weights);
    for (const batch of batchesOf(snapshot.network, states, STATE_WORDS, 'split')) {
      const tensor = tf.tidy(() => rowsOf(runner, tensors, batch));
      const found = tensor.dataSync<'float32'>();
      tensor.dispose();
      for (const [place, index] of batch.indices.entries())
        rows.set(found.subarray(place * size, (place + 1) * size), index * size);
    }
    return masked(rows, states);
  }
  return { method: runner.method, batch: Number.POSITIVE_INFINITY, evaluate };
}

/** For any back end, in one pass and one read. */
export async function evaluateWhole(snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  const [batch] = batchesOf(snapshot.network, states, STATE_WORDS, 'whole');
  const tensors = load(runner, snapshot.weights);
  return masked(await readOnce(tf.tidy(() => rowsOf(runner, tensors, batch))), states);
}
