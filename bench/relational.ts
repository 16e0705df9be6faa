// The fused operations of `relational` beside one large product, on one thread of TF.js's wasm back end.
import { createRandom } from '../src/base/random.ts';
import { loadConfig } from '../src/config/load.ts';
import { backendReady } from '../src/device/tf/backend.ts';
import { tensorEvaluator } from '../src/device/tf/evaluator.ts';
import { graphGradients } from '../src/device/tf/gradients.ts';
import { Optimizer } from '../src/device/tf/optimizer.ts';
import * as tf from '../src/device/tf/tfjs.ts';
import { STATE_WORDS } from '../src/env/packed.ts';
import { kernelEvaluator } from '../src/model/kernels.ts';
import { EdgeIndexer } from '../src/model/message-passing/edge-index.ts';
import { type MessagePassing, multipliesFirst } from '../src/model/message-passing/layer.ts';
import { snapshotOf } from '../src/model/model.ts';
import { definitionOf } from '../src/model/network.ts';
import { Layers } from '../src/model/networks/layers.ts';
import { freshState } from '../src/model/optimizer.ts';
import { statesOf } from '../src/model/sample.ts';
import type { Snapshot } from '../src/model/settings.ts';
import { zeroModel } from '../src/store/models.ts';
import { Replay } from '../src/train/replay.ts';
import { playJob } from '../src/train/self-play.ts';
import { SelfPlayJobs } from '../src/train/self-play-jobs.ts';
import { row, secondsFor, whole } from './measure.ts';

const SIDE = 512;
const ROUNDS = 15;

/** Of the products alone, over live tokens alone, each on the side of its sum that has fewer of them. */
function usefulFlops({ network, condition }: Snapshot, states: Int32Array): number {
  const messagePassing = definitionOf(network).messagePassing?.(new Layers(), network) as MessagePassing;
  const edges = new EdgeIndexer(messagePassing, condition.rules).index(states);
  return messagePassing.layers
    .flatMap(({ kind, width, inputs }) =>
      inputs.map(
        (input) => 2 * edges.tokens(multipliesFirst(input, kind) ? input.from.kind : kind) * input.from.width * width,
      ),
    )
    .reduce((sum, flops) => sum + flops);
}

/** The median seconds of each piece of work. They take turns, so that a change in the machine's speed meets them all. */
async function timeInTurn(works: readonly (() => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, work] of works.entries()) {
      await work();
      times[index].push(await secondsFor(work));
    }
  }
  return times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
}

export async function benchRelational(): Promise<void> {
  await backendReady();
  const snapshot = snapshotOf(zeroModel());
  const { config } = loadConfig({ extends: 'zero', network: snapshot.network });
  const { selfPlay, training } = config;
  const replay = new Replay(10_000);
  replay.add((await playJob(new SelfPlayJobs(config, 1, snapshot).inputFor({ firstGame: 0, games: 100 }))).samples);
  const samples = replay.draw(training.batchSize / training.shards, createRandom('samples'));
  const states = statesOf(replay.draw(selfPlay.gamesPerJob, createRandom('states')));
  const [fused, kernel] = [await tensorEvaluator(snapshot), kernelEvaluator(snapshot)];
  const [a, b] = [1, 2].map((seed) => tf.randomUniform([SIDE, SIDE], -1, 1, 'float32', seed));
  const optimizer = new Optimizer(snapshot.network, training, freshState(snapshot.weights));
  const gradient = tf.randomUniform([snapshot.weights.length], -1, 1, 'float32', 1);

  const [product, evaluating, learning, alone, stepping] = await timeInTurn([
    () => tf.matMul(a, b).dispose(),
    () => fused.evaluate(states),
    () => graphGradients(snapshot, samples, { value: 1, actionValues: 1 }),
    () => kernel.evaluate(states),
    () => optimizer.step(gradient, training.batchSize, 0),
  ]);
  const best = (2 * SIDE ** 3) / product;
  function report(label: string, of: Int32Array, passes: number, seconds: number): void {
    const rate = (passes * usefulFlops(snapshot, of)) / seconds;
    const figures = `${whole(of.length / STATE_WORDS / seconds)} a second, ${(rate / 1e9).toFixed(1)} GFLOP/s`;
    row(label, `${figures}, ${(rate / best).toFixed(2)} of the product's`);
  }
  console.log(
    `The relational network of width ${snapshot.network.width} and depth ${snapshot.network.depth}, on one thread`,
  );
  row(`A product of ${SIDE} cubed`, `${(best / 1e9).toFixed(1)} GFLOP/s`);
  report(`Evaluating in TF.js, ${states.length / STATE_WORDS} at once`, states, 1, evaluating);
  report(`Gradients in TF.js, ${statesOf(samples).length / STATE_WORDS} at once`, statesOf(samples), 3, learning);
  report('Evaluating for a player, one at a time', states, 1, alone);
  row(`A step of ${training.optimizer}`, `${(1000 * stepping).toFixed(1)} ms`);
}
