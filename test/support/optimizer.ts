import { freshState, stepFactors } from '../../src/model/optimizer.ts';
import { blocksOf, sumShards, updateBlock } from '../../src/model/optimizers/update.ts';

/** An optimizer on this thread. `step` takes the summed gradient of `samples` samples. */
export function plainOptimizer(network, settings, weights) {
  const blocks = blocksOf(network, settings);
  const vectors = Object.entries(freshState(weights)).slice(1);
  const state = Object.fromEntries(vectors.map(([name, vector]) => [name, vector.slice()]));
  state.preconditioners = new Float32Array(blocks.at(-1).state[1]);
  let step = 0;
  return {
    state,
    step(gradients, samples, rate) {
      const squares = blocks.reduce((sum, block) => sum + sumShards(block, [gradients]), 0);
      const update = { ...stepFactors(settings, ++step, rate, { samples, squares }), ...settings, step, samples };
      for (const block of blocks) updateBlock(block, gradients, state, update);
    },
  };
}
