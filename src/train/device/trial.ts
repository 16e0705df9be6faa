// Times a little of a run's work on wasm and on the native back end. Which is faster depends on the network, the
// cores and the card, so no rule could tell.
import { createRandom } from '../../base/random.ts';
import type { Recipe } from '../../config/schema.ts';
import { tensorEvaluator } from '../../device/tf/evaluator.ts';
import { fullGame } from '../../env/rules.ts';
import { EVALUATION_SIZE, type Evaluator, FLAT_EVALUATOR } from '../../mcts/evaluator.ts';
import { freshState } from '../../model/adam.ts';
import { initialWeights, type Weighted } from '../../model/network.ts';
import { SAMPLE_WORDS, statesOf } from '../../model/sample.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { TensorSteps } from '../learning/tensor-steps.ts';
import { Replay } from '../replay.ts';
import { playGames } from '../self-play.ts';
import { gamesAtOnce } from './dispatcher.ts';
import { deviceEvaluator } from './evaluator.ts';

const GAMES = 32;
const SIMULATIONS = 20;
const PASSES = 3;

/** The first pass compiles and allocates, and any may be disturbed, so the fastest counts. */
async function leastMilliseconds(work: () => unknown): Promise<number> {
  let least = Number.POSITIVE_INFINITY;
  for (let pass = 0; pass < PASSES; pass++) {
    const started = performance.now();
    await work();
    least = Math.min(least, performance.now() - started);
  }
  return least;
}

interface Questions {
  readonly weighted: Weighted;
  readonly samples: Int32Array;
}

function answer(evaluator: Evaluator, samples: Int32Array): void {
  const count = samples.length / SAMPLE_WORDS;
  evaluator.evaluate(statesOf(samples), count, new Float32Array(count * EVALUATION_SIZE));
}

const ANSWER = defineTask(
  import.meta.url,
  async ({ weighted, samples }: Questions): Promise<void> => answer(await tensorEvaluator(weighted), samples),
);

/** Positions of the stages that a run will meet, which cost no evaluation. */
export function trialReplay(config: Recipe): Replay {
  const settings = { ...config, search: { ...config.search, simulations: SIMULATIONS }, noiseShare: 0 };
  const { samples } = playGames(FLAT_EVALUATOR, fullGame(config.rules), settings, { firstGame: 0, games: GAMES }, 1);
  const replay = new Replay(samples.length / SAMPLE_WORDS);
  replay.add(samples);
  return replay;
}

/** Each method gives work a millisecond: with a pool on its threads, and without on this thread's back end. */
export class Trial {
  readonly #weighted: Weighted;
  readonly #replay: Replay;

  constructor(private readonly config: Recipe) {
    const weights = initialWeights(config.network, createRandom('trial'));
    const condition = fullGame(config.rules);
    this.#weighted = { network: config.network, condition, weights };
    this.#replay = trialReplay(config);
  }

  async selfPlay(pool?: Pool): Promise<number> {
    const { games, gamesPerJob } = this.config.selfPlay;
    const threads = pool ? Math.min(pool.workers, Math.ceil(games / gamesPerJob)) : 1;
    const count = pool ? Math.min(games, gamesPerJob) : gamesAtOnce(this.config);
    const [weighted, samples] = [this.#weighted, this.#replay.draw(count, createRandom('trial'))];
    const evaluate = async (): Promise<void> =>
      pool ? pool.run(ANSWER, { weighted, samples }) : answer(await deviceEvaluator(weighted), samples);
    return (threads * count) / (await leastMilliseconds(() => Promise.all(Array.from({ length: threads }, evaluate))));
  }

  async learning(pool?: Pool): Promise<number> {
    const { condition, weights } = this.#weighted;
    const stepper = new TensorSteps(this.config, freshState(weights), pool);
    const lesson = { replay: this.#replay, steps: 1, learningRate: 0, condition, seed: 'trial' };
    try {
      return 1 / (await leastMilliseconds(() => stepper.learn(lesson, () => {})));
    } finally {
      stepper.dispose();
    }
  }
}
