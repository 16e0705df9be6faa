// The rates of `zero-gpu` on whatever WebGPU adapter there is. Its games are played by an untrained network.
import { createRandom } from '../src/base/random.ts';
import { loadConfig } from '../src/config/load.ts';
import { stopBackend } from '../src/device/backend.ts';
import { openEngine } from '../src/device/open-engine.ts';
import { BATCH_POLICIES, tensorEngine } from '../src/device/tensor-engine.ts';
import { freshState } from '../src/model/optimizer.ts';
import { SAMPLE_WORDS, statesOf } from '../src/model/sample.ts';
import { withPool } from '../src/node/pool.ts';
import { probeOf } from '../src/train/probe.ts';
import { Replay } from '../src/train/replay.ts';
import { localDispatcher, SelfPlayJobs, withJobsFor } from '../src/train/self-play-jobs.ts';
import { row, secondsFor, whole } from './measure.ts';

/** Batches grow fourfold until a call takes this long, so that software and small cards finish too. */
const LONGEST_SECONDS = 0.5;
const LEAST_SECONDS = 2;
const LARGEST = 16_384;

/** Prints the rate at each size. `prepare` gives the work, which is called once before it is timed. */
async function sweep(label: string, largest: number, prepare: (size: number) => () => unknown): Promise<number> {
  let rate = 0;
  for (let size = 4; size <= largest; size = size === largest / 2 ? largest : 4 * size) {
    const work = prepare(size);
    await work();
    let [calls, seconds] = [0, 0];
    for (; seconds < LEAST_SECONDS; calls++) seconds += await secondsFor(work);
    rate = (size * calls) / seconds;
    row(
      `${label}, ${whole(size)} at once`,
      `${whole(rate)} a second, ${((1000 * seconds) / calls).toFixed(1)} ms a call`,
    );
    if (seconds / calls > LONGEST_SECONDS) break;
  }
  return rate;
}

export function benchDevice(): Promise<void> {
  return withPool(undefined, async (pool) => {
    const { config } = loadConfig('zero-gpu');
    const { network, training } = config;
    const device = await openEngine(config, pool, (positions) => probeOf(config, positions));
    const { snapshot, samples } = await probeOf(config, LARGEST);
    const replay = new Replay(LARGEST);
    replay.add(samples);
    console.log(
      `The relational network of width ${network.width} and depth ${network.depth} on ${device.backend.device}`,
    );
    const evaluating = await sweep('Evaluating', LARGEST, (size) => {
      const states = statesOf(replay.draw(size, createRandom('states')));
      return () => BATCH_POLICIES.webgpu.evaluate(snapshot, states);
    });
    await sweep(`Learning with ${training.optimizer}`, training.batchSize, (batchSize) => {
      const stepper = tensorEngine({ ...config, training: { ...training, batchSize } }, device.backend, pool).stepper(
        freshState(snapshot.weights),
      );
      const request = { replay: replay.view(), steps: 1, learningRate: 0, condition: snapshot.condition, seed: 'step' };
      return () => stepper.learn(request, () => {});
    });

    // A game takes about 35 evaluations.
    const games = Math.min(config.selfPlay.games, Math.ceil(evaluating / 3));
    const round = new SelfPlayJobs(
      withJobsFor(device, pool.workers, { ...config, selfPlay: { ...config.selfPlay, games } }),
      1,
      snapshot,
    );
    const busyBefore = pool.busySeconds;
    const seconds = await secondsFor(() => localDispatcher(device).play(round));
    const played = round.collect();
    row(
      `Self-play, ${whole(games)} games on ${pool.workers} workers`,
      `${whole(played.evaluations / seconds)} evaluations and ${whole(played.samples.length / SAMPLE_WORDS / seconds)} new samples a second`,
    );
    row(
      'The workers were busy for',
      `${whole((100 * (pool.busySeconds - busyBefore)) / (pool.workers * seconds))}% of it`,
    );
    await stopBackend(device.backend);
  });
}
