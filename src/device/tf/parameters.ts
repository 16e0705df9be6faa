// Only the weights that were used last are kept as tensors, so those who use them need not dispose of any.

import { perBackend } from './backend.ts';
import { parameterTensors, type Runner } from './runner.ts';
import * as tf from './tfjs.ts';

const loaded = perBackend(
  (): { weights?: Float32Array; step?: number; parts?: Runner['parts']; tensors?: Map<string, tf.Tensor> } => ({}),
);

/** Weights that change in place come with the number of their `step`. Call it outside `tf.tidy`. */
export function loadParameters(runner: Runner, weights: Float32Array, step?: number): ReadonlyMap<string, tf.Tensor> {
  const last = loaded();
  if (last.tensors && last.weights === weights && last.step === step && last.parts === runner.parts)
    return last.tensors;
  tf.dispose([...(last.tensors?.values() ?? [])]);
  last.tensors = undefined;
  const tensors = parameterTensors(runner, weights);
  Object.assign(last, { weights, step, parts: runner.parts, tensors });
  return tensors;
}
