// TF.js keeps every step of a network's graph for a whole batch. Settings that cannot fit are refused at the start.
import { totalmem } from 'node:os';
import { InputError } from '../../base/errors.ts';
import { createRandom } from '../../base/random.ts';
import type { Recipe } from '../../config/schema.ts';
import type { Batching } from '../../device/tf/batches.ts';
import { tensorEvaluator } from '../../device/tf/evaluator.ts';
import { graphGradients } from '../../device/tf/gradients.ts';
import * as tf from '../../device/tf/tfjs.ts';
import { fullGame } from '../../env/rules.ts';
import { EVALUATION_SIZE } from '../../mcts/evaluator.ts';
import { definitionOf, initialWeights, kernelOf } from '../../model/network.ts';
import { SAMPLE_WORDS, statesOf } from '../../model/sample.ts';
import { gamesAtOnce } from './dispatcher.ts';
import { trialReplay } from './trial.ts';

const GIGABYTE = 2 ** 30;
/** Of the 4 GB that WebAssembly can address. */
const WASM_BYTES = 3.5 * GIGABYTE;
/** No network of ours fills that with so few positions. */
const HARMLESS_POSITIONS = 64;
/** Enough to meet the usual numbers of empty cells. Without slots, every position takes the same. */
const PROBE_POSITIONS = 16;

interface Stage {
  readonly positions: number;
  readonly native: boolean;
  /** How many threads hold such a batch at once. */
  readonly threads: number;
  readonly run: (samples: Int32Array, batching: Batching) => Promise<unknown>;
  readonly advice: (fitting: number) => string;
}

async function bytesPerPosition({ run, native }: Stage, probe: Int32Array): Promise<number> {
  // The same positions twice take twice the memory, beside what the weights take.
  const peakOf = async (samples: Int32Array): Promise<number> =>
    (await tf.profile(async () => void (await run(samples, native ? 'whole' : 'split')))).peakBytes;
  const twice = await peakOf(Int32Array.from([...probe, ...probe]));
  return (twice - (await peakOf(probe))) / (probe.length / SAMPLE_WORDS);
}

export async function requireMemory(
  config: Recipe,
  placement: { readonly playsNatively: boolean; readonly learnsNatively: boolean },
  workers: number,
): Promise<void> {
  const { network, training, selfPlay } = config;
  const { playsNatively, learnsNatively } = placement;
  if (kernelOf(network)) return;
  const weights = initialWeights(network, createRandom('probe'));
  const weighted = { network, condition: fullGame(config.rules), weights };
  const learning: Stage = {
    positions: Math.ceil(training.batchSize / (learnsNatively ? 1 : training.shards)),
    native: learnsNatively,
    threads: learnsNatively ? 1 : Math.min(workers, training.shards),
    run: (samples, batching) => graphGradients(weighted, samples, { value: 1, actionValues: 1 }, batching),
    advice: (fitting) =>
      learnsNatively
        ? `lower "training.batchSize" to ${fitting}`
        : `lower "training.batchSize" or raise "training.shards", so that a shard has at most ${fitting} samples`,
  };
  const playing: Stage = {
    positions: playsNatively ? gamesAtOnce(config) : Math.min(selfPlay.games, selfPlay.gamesPerJob),
    native: playsNatively,
    threads: playsNatively ? 1 : Math.min(workers, Math.ceil(selfPlay.games / selfPlay.gamesPerJob)),
    async run(samples: Int32Array, batching: Batching): Promise<void> {
      const count = samples.length / SAMPLE_WORDS;
      (await tensorEvaluator(weighted, batching)).evaluate(
        statesOf(samples),
        count,
        new Float32Array(count * EVALUATION_SIZE),
      );
    },
    advice: (fitting) => `lower "selfPlay.gamesPerJob" to ${fitting}`,
  };
  const stages = [learning, playing].filter(({ positions }) => positions > HARMLESS_POSITIONS);
  if (stages.length === 0) return;
  const probe = trialReplay(config).draw(definitionOf(network).usesSlots ? PROBE_POSITIONS : 1, createRandom('memory'));
  for (const stage of stages) {
    const each = await bytesPerPosition(stage, probe);
    const machine = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
    const room = Math.min(machine / stage.threads, stage.native ? machine : WASM_BYTES);
    if (each * stage.positions <= room) continue;
    const [needed, there] = [each * stage.positions, room].map((bytes) => (bytes / GIGABYTE).toFixed(1));
    throw new InputError(
      `${stage.positions} positions at once need about ${needed} GB with this network, and a thread has ${there} GB. ` +
        `Make the network smaller, or ${stage.advice(Math.floor(room / each))}`,
    );
  }
}
