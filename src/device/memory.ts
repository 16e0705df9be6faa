// TF.js keeps every step of a network's graph for a whole batch. Settings that cannot fit are refused at the start.

import { totalmem } from 'node:os';
import { InputError } from '../base/errors.ts';
import { definitionOf } from '../model/network.ts';
import { SAMPLE_WORDS, statesOf } from '../model/sample.ts';
import type { MakeProbe, Probe } from './agreement.ts';
import type { Engine, EngineSettings } from './engine.ts';
import { evaluateWhole, tensorEvaluator } from './tf/evaluator.ts';
import { graphGradients } from './tf/gradients.ts';
import * as tf from './tf/tfjs.ts';

const GIGABYTE = 2 ** 30;
/** Of the 4 GB that WebAssembly can address. */
const WASM_BYTES = 3.5 * GIGABYTE;
/** No network of ours fills that with so few positions. */
const HARMLESS_POSITIONS = 64;
/** Enough to meet the usual numbers of empty cells. Without slots, every position takes the same. */
const PROBE_POSITIONS = 16;

interface Stage {
  readonly positions: number;
  /** How many threads hold such a batch at once. */
  readonly threads: number;
  readonly run: (probe: Probe) => Promise<unknown>;
  readonly advice: (fitting: number) => string;
}

async function bytesPerPosition({ run }: Stage, { snapshot, samples: once }: Probe): Promise<number> {
  // The same positions twice take twice the memory, beside what the weights take.
  const peakOf = async (samples: Int32Array): Promise<number> =>
    (await tf.profile(async () => void (await run({ snapshot, samples })))).peakBytes;
  const twice = await peakOf(Int32Array.from([...once, ...once]));
  return (twice - (await peakOf(once))) / (once.length / SAMPLE_WORDS);
}

export async function requireMemory(
  { network, training, selfPlay }: EngineSettings,
  { backend, leastBatch }: Engine,
  workers: number,
  makeProbe: MakeProbe,
): Promise<void> {
  // Any back end but wasm computes for all threads at once.
  const isShared = backend.name !== 'wasm';
  const learning: Stage = {
    positions: Math.ceil(training.batchSize / (isShared ? 1 : training.shards)),
    threads: isShared ? 1 : Math.min(workers, training.shards),
    run: ({ snapshot, samples }) =>
      graphGradients(snapshot, samples, { value: 1, actionValues: 1 }, isShared ? 'whole' : 'split'),
    advice: (fitting) =>
      isShared
        ? `lower "training.batchSize" to ${fitting}`
        : `lower "training.batchSize" or raise "training.shards", so that a shard has at most ${fitting} samples`,
  };
  const jobs = Math.min(workers, Math.ceil(selfPlay.games / selfPlay.gamesPerJob));
  const jobsInBatch = isShared ? jobs : 1;
  const playing: Stage = {
    positions: Math.min(selfPlay.games, Math.max(leastBatch, jobsInBatch * selfPlay.gamesPerJob)),
    threads: jobs / jobsInBatch,
    run: async ({ snapshot, samples }) =>
      isShared
        ? evaluateWhole(snapshot, statesOf(samples))
        : (await tensorEvaluator(snapshot)).evaluate(statesOf(samples)),
    advice: (fitting) => `lower "selfPlay.gamesPerJob" to ${Math.floor(fitting / jobsInBatch)}`,
  };
  const stages = [learning, playing].filter(({ positions }) => positions > HARMLESS_POSITIONS);
  if (stages.length === 0) return;
  const probe = await makeProbe(definitionOf(network).usesSlots ? PROBE_POSITIONS : 1);
  for (const stage of stages) {
    const each = await bytesPerPosition(stage, probe);
    const machine = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
    const room = Math.min(machine / stage.threads, isShared ? machine : WASM_BYTES);
    if (each * stage.positions <= room) continue;
    const [needed, there] = [each * stage.positions, room].map((bytes) => (bytes / GIGABYTE).toFixed(1));
    throw new InputError(
      `${stage.positions} positions at once need about ${needed} GB with this network, and a thread has ${there} GB. ` +
        `Make the network smaller, or ${stage.advice(Math.floor(room / each))}`,
    );
  }
}
