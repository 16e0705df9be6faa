// Evaluates self-play's batches on the native back end. Where it can, it hands TensorFlow the whole graph: a batch is
// then one call rather than dozens, and TensorFlow fuses each convolution with its bias and its ReLU.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { maskedEvaluator, tensorEvaluator } from '../../device/tf/evaluator.ts';
import { stateTensor } from '../../device/tf/forward.ts';
import * as tf from '../../device/tf/tfjs.ts';
import { STATE_WORDS } from '../../env/packed.ts';
import type { Evaluator } from '../../mcts/evaluator.ts';
import { concat } from '../../model/graph.ts';
import { definitionOf, graphOf, type Weighted } from '../../model/network.ts';
import { encodeSavedModel, TAG } from './saved-model.ts';

/** TensorFlow prepares its convolutions anew for each size of batch, so sizes are rounded up to a multiple of this. */
const SIZE_STEP = 8;

interface NativeBackend {
  loadSavedModelMetaGraph(folder: string, tags: string): number;
  runSavedModel(id: number, inputs: tf.Tensor[], names: { name: string }[], outputs: string[]): tf.Tensor[];
  deleteSavedModel(id: number): void;
}

// Only the weights used last are kept loaded, so evaluators need no disposing.
let loaded: { readonly weights: Float32Array; readonly id: number } | undefined;

function load(backend: NativeBackend, weighted: Weighted): number {
  if (loaded?.weights === weighted.weights) return loaded.id;
  if (loaded) backend.deleteSavedModel(loaded.id);
  loaded = undefined;
  const { logits, value } = graphOf(weighted.network, weighted.condition);
  const folder = mkdtempSync(join(tmpdir(), 'quarto-zero-'));
  try {
    writeFileSync(
      join(folder, 'saved_model.pb'),
      encodeSavedModel(weighted, { rows: concat(1, [logits, value.softmax()]) }),
    );
    loaded = { weights: weighted.weights, id: backend.loadSavedModelMetaGraph(folder, TAG) };
    return loaded.id;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function deviceEvaluator(weighted: Weighted): Promise<Evaluator> {
  const { network } = weighted;
  // A custom network has no graph of ours, and one with slots has another for each batch.
  if (network.layers || definitionOf(network).usesSlots) return tensorEvaluator(weighted, 'whole');
  const backend = tf.backend() as unknown as NativeBackend;
  return maskedEvaluator(network, 'whole', ({ records }) => {
    const states = new Int32Array(Math.ceil(records.length / STATE_WORDS / SIZE_STEP) * SIZE_STEP * STATE_WORDS);
    states.set(records);
    const id = load(backend, weighted);
    return tf.tidy(() =>
      backend.runSavedModel(id, [stateTensor(states)], [{ name: 'state:0' }], ['rows:0'])[0].dataSync<'float32'>(),
    );
  });
}
