import * as tf from '@tensorflow/tfjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { startBackend } from '../../src/device/backend.ts';
import { tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { fullGame } from '../../src/env/rules.ts';
import { freshState } from '../../src/model/adam.ts';
import { kernelEvaluator } from '../../src/model/kernels.ts';
import { weightedOf } from '../../src/model/model.ts';
import { NETWORKS } from '../../src/model/networks/index.ts';
import { withPool } from '../../src/node/pool.ts';
import { deviceDispatcher } from '../../src/train/device/dispatcher.ts';
import { deviceEvaluator } from '../../src/train/device/evaluator.ts';
import { TensorSteps } from '../../src/train/learning/tensor-steps.ts';
import { Replay } from '../../src/train/replay.ts';
import { Round, threadDispatcher } from '../../src/train/round.ts';
import { hasBinding } from '../support/binding.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { evaluateAll, largestDifference, randomSamples } from '../support/samples.ts';

const POSITIONS = [19, 20, 22, 23, 25].map((actions) => safePosition('standard', actions, actions));
/** The deepest that a shipped config makes each. */
const DEPTHS = { turns: 3, pair: 3, resnet: 3, attention: 2, dual: 1 };

describe.each(['wasm', ...(hasBinding ? ['native'] : [])])('on the %s back end, with no pool', (backend) => {
  test.each(Object.keys(NETWORKS))('a step of %s takes at most 1,000 kernel calls and 2 reads', async (type) => {
    await startBackend(backend);
    const { info, weights } = untrainedModel('standard', type, { depth: DEPTHS[type] });
    const { config } = loadConfig({ network: info.network, training: { batchSize: 12 } });
    const replay = new Replay(POSITIONS.length);
    replay.add(randomSamples(POSITIONS));
    const stepper = new TensorSteps(config, freshState(weights), undefined);
    onTestFinished(() => stepper.dispose());
    const lesson = { replay, steps: 1, learningRate: 0.01, condition: fullGame('standard'), seed: 'step' };
    const step = () => stepper.learn(lesson, () => {});
    await step();

    const tensors = tf.memory().numTensors;
    const spyOn = (object, method) => {
      const spy = vi.spyOn(object, method);
      onTestFinished(() => spy.mockRestore());
      return spy.mock;
    };
    // One kernel of TF.js may be several of TensorFlow, and may read for itself, so both levels are counted.
    const counted = [spyOn(tf.engine(), 'runKernelFunc')];
    if (backend === 'native') counted.push(spyOn(tf.backend(), 'getInputTensorIds'));
    const reads = spyOn(backend === 'native' ? tf.backend() : tf.engine(), 'readSync');
    const writes = spyOn(tf.backend(), 'write');
    await step();
    for (const { calls } of counted) expect(calls.length).toBeLessThanOrEqual(1000);
    expect(reads.calls.length).toBeLessThanOrEqual(2);
    const moved = [...reads.results.map(({ value }) => value), ...writes.calls.map(([values]) => values)];
    const floats = moved
      .filter((values) => values instanceof Float32Array)
      .reduce((sum, { length }) => sum + length, 0);
    expect(floats).toBeLessThan(weights.length / 2);
    expect(tf.memory().numTensors).toBe(tensors);
  });
});

test.runIf(hasBinding).each(['resnet', 'attention'])(
  '%s evaluates natively as on wasm, also with new weights',
  async (type) => {
    const first = weightedOf(untrainedModel('standard', type));
    for (const weighted of [first, { ...first, weights: first.weights.map((weight) => 0.9 * weight) }]) {
      await startBackend('wasm');
      const expected = evaluateAll(await tensorEvaluator(weighted), POSITIONS);
      await startBackend('native');
      expect(largestDifference(evaluateAll(await deviceEvaluator(weighted), POSITIONS), expected)).toBeLessThan(1e-4);
    }
  },
);

test.runIf(hasBinding)("TensorFlow is asked not to take all of a card's memory", async () => {
  await startBackend('native');
  expect(process.env.TF_FORCE_GPU_ALLOW_GROWTH).toBe('true');
});

describe('trees on threads that feed one evaluator', () => {
  const weighted = weightedOf(untrainedModel('standard', 'pair', { depth: 1 }));
  const selfPlay = { games: 1500, emptyBoardShare: 0, minOpening: 14, maxOpening: 18, saveRecords: true };
  const { config } = loadConfig({ network: weighted.network, search: { simulations: 8 }, selfPlay });

  test('fill batches of 200 on average with 256 games at once, and play the games that jobs do', async () => {
    const [fed, inJobs] = [0, 0].map(() => new Round(config, 2, weighted));
    const evaluator = kernelEvaluator(weighted);
    const sizes = [];
    function evaluate(states, count, out) {
      sizes.push(count);
      evaluator.evaluate(states, count, out);
    }
    await withPool(2, async (pool) => {
      await deviceDispatcher(pool, async () => ({ evaluate })).play(fed);
      await threadDispatcher(pool).play(inJobs);
    });
    const { samples, records, evaluations } = fed.collect();
    expect(Math.max(...sizes)).toBe(256);
    expect(evaluations).toBe(sizes.reduce((sum, size) => sum + size));
    expect(evaluations / sizes.length).toBeGreaterThanOrEqual(200);
    expect(records).toEqual(inJobs.collect().records);
    expect(Buffer.from(samples.buffer).equals(Buffer.from(inJobs.collect().samples.buffer))).toBe(true);
  });

  test('are free for other work after the evaluator has failed', async () => {
    function evaluate() {
      throw new Error('out of memory');
    }
    const small = { ...config, selfPlay: { ...config.selfPlay, games: 40 } };
    await withPool(2, async (pool) => {
      const failing = deviceDispatcher(pool, async () => ({ evaluate }));
      await expect(failing.play(new Round(small, 1, weighted))).rejects.toThrow('out of memory');
      const round = new Round(small, 1, weighted);
      await deviceDispatcher(pool, async () => kernelEvaluator(weighted)).play(round);
      expect(round.pending()).toEqual([]);
    });
  });
});
