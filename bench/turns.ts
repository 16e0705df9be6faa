import { loadConfig } from '../src/config/load.ts';
import { startBackend } from '../src/device/backend.ts';
import { simdEngine } from '../src/device/simd-engine.ts';
import { countBits, STATE_WORDS } from '../src/env/packed.ts';
import { Tactics } from '../src/mcts/tactics.ts';
import { kernelEvaluator } from '../src/model/kernels.ts';
import { freshState } from '../src/model/optimizer.ts';
import { SAMPLE_WORDS } from '../src/model/sample.ts';
import { defaultWorkers, type Pool, withPool } from '../src/node/pool.ts';
import { Learner } from '../src/train/learner.ts';
import { Replay } from '../src/train/replay.ts';
import { playJob } from '../src/train/self-play.ts';
import { benchWeights, callsPerSecond, jobsOf, row, secondsFor, whole } from './measure.ts';

/** How many turns the kernel scores in a position: with two cells left, the rules decide them all. */
function turnsIn(tactics: Tactics, state: Int32Array): number {
  tactics.inspect(state, 0);
  if (countBits(tactics.empty) <= 2) return 0;
  const pieces = Array.from({ length: 16 }, (_, piece) => piece).filter((piece) => (tactics.safe >> piece) & 1);
  return pieces.reduce((turns, piece) => turns + countBits(tactics.safeCells(piece)), 0);
}

async function benchScoring(samples: Int32Array): Promise<void> {
  const snapshot = await benchWeights('turns');
  const states = Array.from({ length: samples.length / SAMPLE_WORDS }, (_, index) =>
    samples.slice(index * SAMPLE_WORDS, index * SAMPLE_WORDS + STATE_WORDS),
  );
  const tactics = new Tactics(snapshot.condition);
  const turns = states.reduce((sum, state) => sum + turnsIn(tactics, state), 0);
  const evaluator = kernelEvaluator(snapshot);
  const passes = callsPerSecond(() => {
    for (const state of states) evaluator.evaluate(state);
  }, 3);
  console.log('The kernel on the positions of self-play, features included');
  row('Turns scored a second', whole(passes * turns));
  row('Turns in an evaluation', (turns / states.length).toFixed(1));
}

async function samplesPerSecond(replay: Replay, samples: number, pool: Pool): Promise<number> {
  const learner = new Learner(
    loadConfig('turns').config,
    freshState((await benchWeights('turns')).weights),
    simdEngine(loadConfig('turns').config, await startBackend('wasm'), pool),
  );
  const learn = (): Promise<unknown> => learner.train(replay, samples, 1, () => {});
  await learn();
  const seconds = await secondsFor(learn);
  return samples / seconds;
}

async function benchLearning(samples: Int32Array): Promise<void> {
  const replay = new Replay(samples.length / SAMPLE_WORDS);
  replay.add(samples);
  console.log('Learning, samples a second');
  for (const workers of new Set([1, defaultWorkers()])) {
    row(
      `The kernel, with ${workers} of the threads`,
      whole(await withPool(workers, (pool) => samplesPerSecond(replay, 1e6, pool))),
    );
  }
}

export async function benchTurns(): Promise<void> {
  const { samples } = await playJob((await jobsOf({ extends: 'turns' })).inputFor({ firstGame: 0, games: 200 }));
  await benchScoring(samples);
  await benchLearning(samples);
}
