// The ways in which the worker threads hand their batches to the main thread's back end.

import { STATE_WORDS } from '../env/packed.ts';
import { joinSamples } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Offload, OffloadName } from './engine.ts';
import { evaluateWhole } from './tf/evaluator.ts';
import { graphGradients } from './tf/gradients.ts';
import { OutOfMemoryError } from './webgpu/faults.ts';
import { fusedOffload } from './webgpu/fused-runner.ts';

/** Fused operations cut a batch to fit the card. Stock ones take it whole, so there a setting helps. */
function advising(setting: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof OutOfMemoryError)) throw error;
    throw new Error(`${error.message}\nTo need less, start a new run --from this one with ${setting}.`);
  };
}

/** TF.js keeps a WebGPU buffer of every size that it has met, so a batch is padded to a power of 2, or to 3/4 of one. */
async function evaluatePadded(snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  const count = states.length / STATE_WORDS;
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(count)) - 2);
  const padded = new Int32Array(Math.ceil(count / step) * step * STATE_WORDS);
  padded.set(states);
  padded.copyWithin(states.length, 0);
  const rows = await evaluateWhole(snapshot, padded).catch(advising(`"selfPlay.games" below ${count}`));
  return rows.subarray(0, (rows.length * states.length) / padded.length);
}

/** For stock operations, the workers send states and samples as they are. */
function stockOffload(rowsOf: typeof evaluateWhole): Offload<Int32Array, Float32Array, { samples: Int32Array }> {
  return {
    evaluator: (_, ask) => ask,
    async evaluate(snapshot, requests) {
      const states = joinSamples(requests);
      const rows = await rowsOf(snapshot, states);
      let end = 0;
      return requests.map(({ length }) => {
        const start = end;
        end += (length * rows.length) / states.length;
        return rows.slice(start, end);
      });
    },
    prepare: (_, samples) => ({ samples }),
    async differentiate(snapshot, parts, lossWeights, gradients) {
      const samples = joinSamples(parts.map((part) => part.samples));
      const found = await graphGradients(snapshot, samples, lossWeights, 'whole').catch(
        advising('a lower "training.batchSize"'),
      );
      gradients.set(found.gradients);
      return found.losses;
    },
  };
}

export const OFFLOADS: Readonly<Record<OffloadName, Offload>> = {
  stock: stockOffload(evaluateWhole),
  padded: stockOffload(evaluatePadded),
  fused: fusedOffload,
};

/** Does a worker's work and the main thread's, both on this thread. */
export function evaluateHere(offload: Offload, snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  return offload.evaluator(snapshot, async (request) => (await offload.evaluate(snapshot, [request]))[0])(states);
}
