import { freshState, stepFactors } from '../../src/model/optimizer.ts';
import { slicesOf, sumShards, updateSlice } from '../../src/model/optimizers/update.ts';

/** An optimizer on this thread. `step` takes the summed gradient of `samples` samples. */
export function plainOptimizer(network, settings, weights) {
  const slices = slicesOf(network, settings);
  const vectors = Object.entries(freshState(weights)).slice(1);
  const state = Object.fromEntries(vectors.map(([name, vector]) => [name, vector.slice()]));
  state.preconditioners = new Float32Array(slices.at(-1).state[1]);
  let step = 0;
  return {
    state,
    step(gradients, samples, rate) {
      const squares = slices.reduce((sum, slice) => sum + sumShards(slice, [gradients]), 0);
      const update = { ...stepFactors(settings, ++step, rate, { samples, squares }), ...settings, step, samples };
      for (const slice of slices) updateSlice(slice, gradients, state, update);
    },
  };
}
