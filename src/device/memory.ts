// A gradient needs every layer of a network for a whole batch. Settings that cannot fit are refused at the start.

import { totalmem } from 'node:os';
import { InputError } from '../base/errors.ts';
import { methodOf } from '../methods/index.ts';
import { definitionOf, engineNameOf } from '../model/network.ts';
import { joinSamples, SAMPLE_WORDS, statesOf } from '../model/sample.ts';
import type { MakeProbe, Probe } from './agreement.ts';
import type { Engine, EngineSettings } from './engine.ts';
import type { Batching } from './tf/batches.ts';
import { evaluateWhole, tensorEvaluator } from './tf/evaluator.ts';
import { graphGradients } from './tf/gradients.ts';
import { runnerOf } from './tf/runners.ts';
import * as tf from './tf/tfjs.ts';

const GIGABYTE = 2 ** 30;
/** Of the 4 GB that WebAssembly can address. */
const WASM_BYTES = 3.5 * GIGABYTE;
/** No network of ours fills that with so few positions. */
const HARMLESS_POSITIONS = 64;
/** Enough to meet the usual numbers of empty cells, and the usual sizes of a group. */
const PROBE_EXAMPLES = 64;
/** Tensors are measured on so many of their samples. Without slots, one is enough, as every position takes the same. */
const PROFILED_SAMPLES = 16;
/** A group has a position in which to give, and one for each piece that can be given. */
const MOST_IN_GROUP = 17;

interface Stage {
  /** A batch has this many positions, or groups of them. */
  readonly size: number;
  /** The network computes at most this many positions for each of those. */
  readonly passes: number;
  /** How many threads hold such a batch at once. */
  readonly threads: number;
  readonly bytesOfEach: (probe: Probe) => Promise<number>;
  readonly advice: (fitting: number) => string;
}

async function tensorBytesPerSample(
  { snapshot, samples }: Probe,
  run: (samples: Int32Array) => Promise<unknown>,
): Promise<number> {
  const count = definitionOf(snapshot.network).usesSlots ? PROFILED_SAMPLES : 1;
  const once = samples.slice(0, count * SAMPLE_WORDS);
  // The same positions twice take twice the memory, beside what the weights take.
  const peakOf = async (some: Int32Array): Promise<number> =>
    (await tf.profile(async () => void (await run(some)))).peakBytes;
  return ((await peakOf(joinSamples([once, once]))) - (await peakOf(once))) / count;
}

async function learningBytes(probe: Probe, batching: Batching): Promise<number> {
  const { snapshot, samples } = probe;
  const perSample = await tensorBytesPerSample(probe, (some) =>
    graphGradients(snapshot, some, { value: 1, actionValues: 1 }, batching),
  );
  const runner = await runnerOf(snapshot.network, snapshot.condition);
  return ((perSample * samples.length) / SAMPLE_WORDS + (runner.heapBytes?.(statesOf(samples)) ?? 0)) / PROBE_EXAMPLES;
}

export async function requireMemory(
  { network, training, selfPlay }: EngineSettings,
  { backend, leastBatch }: Engine,
  workers: number,
  makeProbe: MakeProbe,
): Promise<void> {
  // Any back end but wasm computes for all threads at once.
  const isShared = backend.name !== 'wasm';
  // Fused operations compute a whole group as one position.
  const isFused = !isShared && engineNameOf(network) === 'fused';
  const learning: Stage = {
    size: Math.ceil(training.batchSize / (isShared ? 1 : training.shards)),
    passes: methodOf(network).groupsSamples && !isFused ? MOST_IN_GROUP : 1,
    threads: isShared ? 1 : Math.min(workers, training.shards),
    bytesOfEach: (probe) => learningBytes(probe, isShared ? 'whole' : 'split'),
    advice: (fitting) =>
      isShared
        ? `lower "training.batchSize" to ${fitting}`
        : `lower "training.batchSize" or raise "training.shards", so that a shard has at most ${fitting} positions`,
  };
  const jobs = Math.min(workers, Math.ceil(selfPlay.games / selfPlay.gamesPerJob));
  const jobsInBatch = isShared ? jobs : 1;
  const playing: Stage = {
    size: Math.min(selfPlay.games, Math.max(leastBatch, jobsInBatch * selfPlay.gamesPerJob)),
    passes: 1,
    threads: jobs / jobsInBatch,
    bytesOfEach: (probe) =>
      tensorBytesPerSample(probe, async (some) =>
        isShared
          ? evaluateWhole(probe.snapshot, statesOf(some))
          : (await tensorEvaluator(probe.snapshot)).evaluate(statesOf(some)),
      ),
    advice: (fitting) => `lower "selfPlay.gamesPerJob" to ${Math.floor(fitting / jobsInBatch)}`,
  };
  const stages = [learning, playing].filter(({ size, passes }) => size * passes > HARMLESS_POSITIONS);
  if (stages.length === 0) return;
  const probe = await makeProbe(PROBE_EXAMPLES);
  for (const stage of stages) {
    const each = await stage.bytesOfEach(probe);
    const machine = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
    const room = Math.min(machine / stage.threads, isShared ? machine : WASM_BYTES);
    if (each * stage.size <= room) continue;
    const [needed, there] = [each * stage.size, room].map((bytes) => (bytes / GIGABYTE).toFixed(1));
    throw new InputError(
      `${stage.size} positions at once need about ${needed} GB with this network, and a thread has ${there} GB. ` +
        `Make the network smaller, or ${stage.advice(Math.floor(room / each))}`,
    );
  }
}
