import { STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS } from '../../env/position.ts';
import { EVALUATION_SIZE, type Evaluator, ILLEGAL_LOGIT } from '../../mcts/evaluator.ts';
import type { NetworkSettings, Weighted } from '../../model/network.ts';
import { type Batch, type Batching, batchesOf, legalMasks } from './batches.ts';
import { runnerOf, splitTensor } from './runner.ts';
import * as tf from './tfjs.ts';
import { View } from './view.ts';

// Only the weights used last are kept as tensors, so evaluators need no disposing.
let loaded:
  | { readonly weights: Float32Array; readonly backend: string; readonly tensors: Record<string, tf.Tensor> }
  | undefined;

function load({ network, weights }: Weighted): Map<string, View> {
  const backend = tf.getBackend();
  // A reshaped tensor loses its shape when TF.js moves it from wasm to another back end.
  if (loaded?.weights !== weights || loaded.backend !== backend) {
    tf.dispose(loaded?.tensors);
    const tensors = tf.tidy(() =>
      Object.fromEntries(
        [...splitTensor(network, tf.tensor(weights.slice()))].map(([name, { tensor }]) => [name, tensor]),
      ),
    );
    loaded = { weights, backend, tensors };
  }
  return new Map(Object.entries(loaded.tensors).map(([name, tensor]) => [name, new View(tensor)]));
}

/** `rowsOf` gives a batch's evaluations with no mask, which costs less here than on a device. */
export function maskedEvaluator(
  network: NetworkSettings,
  batching: Batching,
  rowsOf: (batch: Batch) => Float32Array,
): Evaluator {
  return {
    evaluate(states: Int32Array, count: number, out: Float32Array): void {
      for (const batch of batchesOf(network, states.subarray(0, count * STATE_WORDS), STATE_WORDS, batching)) {
        const [rows, legal] = [rowsOf(batch), legalMasks(batch.records)];
        for (const [place, index] of batch.indices.entries()) {
          for (let at = 0; at < EVALUATION_SIZE; at++) {
            const isMasked = at < ACTIONS && !legal[place * ACTIONS + at];
            out[index * EVALUATION_SIZE + at] = isMasked ? ILLEGAL_LOGIT : rows[place * EVALUATION_SIZE + at];
          }
        }
      }
    },
  };
}

export async function tensorEvaluator(weighted: Weighted, batching: Batching = 'split'): Promise<Evaluator> {
  const runner = await runnerOf(weighted.network, weighted.condition);
  return maskedEvaluator(weighted.network, batching, ({ records, slots }) => {
    const parameters = load(weighted);
    return tf.tidy(() => {
      const [policy, value] = runner.evaluate({ parameters, states: records, slots });
      return tf.concat([policy, tf.softmax(value)], 1).dataSync<'float32'>();
    });
  });
}
