// The rates of the default network on one thread of TF.js's wasm back end, beside one large product and its own stock twin.
import { createRandom } from '../src/base/random.ts';
import { loadConfig } from '../src/config/load.ts';
import { backendReady } from '../src/device/tf/backend.ts';
import { tensorEvaluator } from '../src/device/tf/evaluator.ts';
import { graphGradients } from '../src/device/tf/gradients.ts';
import * as tf from '../src/device/tf/tfjs.ts';
import { STATE_WORDS } from '../src/env/packed.ts';
import { kernelEvaluator } from '../src/model/kernels.ts';
import { SAMPLE_WORDS, statesOf } from '../src/model/sample.ts';
import { drawFrom } from '../src/model/sampling.ts';
import type { Snapshot } from '../src/model/settings.ts';
import { playJob } from '../src/train/self-play.ts';
import { SelfPlayJobs } from '../src/train/self-play-jobs.ts';
import { benchWeights, row, secondsFor, whole } from './measure.ts';

const SIDE = 512;
const REPEATS = 15;
const SHARDS = 8;

/** The median seconds of each piece of work. They take turns, so that a change in the machine's speed meets them all. */
async function timeInTurn(works: readonly (() => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [index, work] of works.entries()) times[index].push(await secondsFor(work));
  }
  return times.map((each) => each.sort((a, b) => a - b)[REPEATS >> 1]);
}

export async function benchGnn(): Promise<void> {
  await backendReady();
  const { config } = loadConfig('default');
  const fused = await benchWeights();
  const stock = { ...fused, network: { ...fused.network, isStock: true } };
  const play = (): ReturnType<typeof playJob> =>
    playJob(new SelfPlayJobs(config, 1, fused).inputFor({ firstGame: 0, games: config.selfPlay.gamesPerJob }));
  const { samples, evaluations } = await play();
  const examples = config.training.batchSize / config.training.shards;
  const shards = Array.from({ length: SHARDS }, (_, shard) => drawFrom(samples, examples, createRandom(shard), true));
  const states = statesOf(drawFrom(samples, config.selfPlay.gamesPerJob, createRandom('states')));
  const learn = async (snapshot: Snapshot, count: number): Promise<void> => {
    for (const shard of shards.slice(0, count)) await graphGradients(snapshot, shard, { value: 1, actionValues: 1 });
  };
  const evaluators = [await tensorEvaluator(fused), kernelEvaluator(fused), await tensorEvaluator(stock)];
  const [a, b] = [1, 2].map((seed) => tf.randomUniform([SIDE, SIDE], -1, 1, 'float32', seed));

  const [product, playing, learning, learningStock, batched, alone, batchedStock] = await timeInTurn([
    () => tf.matMul(a, b).dispose(),
    play,
    () => learn(fused, SHARDS),
    () => learn(stock, 1),
    ...evaluators.map((evaluator) => () => evaluator.evaluate(states)),
  ]);
  const rate = (count: number, seconds: number): string => `${whole(count / seconds)} a second`;
  const positions = states.length / STATE_WORDS;
  console.log(`The gnn network of width ${fused.network.width} and depth ${fused.network.depth}, on one thread`);
  row(`A product of ${SIDE} cubed`, `${((2 * SIDE ** 3) / product / 1e9).toFixed(1)} GFLOP/s`);
  row('Evaluations in self-play, with its search', rate(evaluations, playing));
  row(
    `Boards learned, each with ${(shards[0].length / SAMPLE_WORDS / examples).toFixed(1)} samples`,
    rate(SHARDS * examples, learning),
  );
  row('The same on stock operations', rate(examples, learningStock));
  row(`Evaluations, ${positions} at once`, rate(positions, batched));
  row('The same on stock operations', rate(positions, batchedStock));
  row('Evaluations for a player, one at a time', rate(positions, alone));
}
