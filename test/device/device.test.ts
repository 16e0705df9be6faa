import * as tf from '@tensorflow/tfjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { startBackend } from '../../src/device/backend.ts';
import { mainThreadDevice, NATIVE_FEEDING } from '../../src/device/main-thread.ts';
import { evaluateWhole, tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { TensorSteps, wholeBatch } from '../../src/device/tf/steps.ts';
import { fullGame } from '../../src/env/rules.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { NETWORKS } from '../../src/model/networks/index.ts';
import { freshState } from '../../src/model/optimizer.ts';
import { withPool } from '../../src/node/pool.ts';
import { withJobsFor } from '../../src/train/placement.ts';
import { Replay } from '../../src/train/replay.ts';
import { localDispatcher, SelfPlayJobs } from '../../src/train/self-play-jobs.ts';
import { hasBinding } from '../support/binding.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { evaluateAll, largestDifference, packAll, randomSamples } from '../support/samples.ts';

const POSITIONS = [19, 20, 22, 23, 25].map((actions) => safePosition('standard', actions, actions));
/** The deepest that a shipped config makes each. */
const DEPTHS = { turns: 3, relational: 4, 'resnet-chances': 3, pair: 3, resnet: 3, attention: 2, dual: 1 };

describe.each(['wasm', ...(hasBinding ? ['native'] : [])])('on the %s back end, with no pool', (backend) => {
  test.each(Object.keys(NETWORKS))('a step of %s takes few calls, and at most 2 reads', async (type) => {
    await startBackend(backend);
    const { info, weights } = untrainedModel('standard', type, { depth: DEPTHS[type] });
    const { config } = loadConfig({ network: info.network, training: { batchSize: 12 } });
    const replay = new Replay(POSITIONS.length);
    replay.add(randomSamples(POSITIONS));
    const stepper = new TensorSteps(config, freshState(weights), wholeBatch(config));
    onTestFinished(() => stepper.dispose());
    const lesson = {
      replay: replay.view(),
      steps: 1,
      learningRate: 0.01,
      condition: fullGame('standard'),
      seed: 'step',
    };
    const step = () => stepper.learn(lesson, () => {});
    await step();

    // Its stock operations are not fused there, and Muon takes one matrix at a time.
    const most = type === 'relational' && backend === 'native' ? 5000 : 1000;
    const tensors = tf.memory().numTensors;
    const spyOn = (object, method) => {
      const spy = vi.spyOn(object, method);
      onTestFinished(() => spy.mockRestore());
      return spy.mock;
    };
    // One kernel of TF.js may be several of TensorFlow, and may read for itself, so both levels are counted.
    const counted = [spyOn(tf.engine(), 'runKernelFunc')];
    if (backend === 'native') counted.push(spyOn(tf.backend(), 'getInputTensorIds'));
    const readers =
      backend === 'native'
        ? [[tf.backend(), 'readSync']]
        : [
            [tf.engine(), 'readSync'],
            [tf.engine(), 'read'],
          ];
    const reading = readers.map(([object, method]) => spyOn(object, method));
    const writes = spyOn(tf.backend(), 'write');
    await step();
    for (const { calls } of counted) expect(calls.length).toBeLessThanOrEqual(most);
    const reads = await Promise.all(reading.flatMap(({ results }) => results.map(({ value }) => value)));
    expect([1, 2]).toContain(reads.length);
    const moved = [...reads, ...writes.calls.map(([values]) => values)];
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
    const first = snapshotOf(untrainedModel('standard', type));
    for (const snapshot of [first, { ...first, weights: first.weights.map((weight) => 0.9 * weight) }]) {
      await startBackend('wasm');
      const expected = evaluateAll(await tensorEvaluator(snapshot), POSITIONS);
      await startBackend('native');
      expect(largestDifference(await evaluateWhole(snapshot, packAll(POSITIONS)), expected)).toBeLessThan(1e-4);
    }
  },
);

test.runIf(hasBinding)("TensorFlow is asked not to take all of a card's memory", async () => {
  await startBackend('native');
  expect(process.env.TF_FORCE_GPU_ALLOW_GROWTH).toBe('true');
});

describe('trees on threads that feed one device', () => {
  const snapshot = snapshotOf(untrainedModel('standard', 'resnet', { depth: 1 }));
  const selfPlay = { games: 256, emptyBoardShare: 0, minOpening: 18, maxOpening: 20, saveRecords: true };
  const { config } = loadConfig({ network: snapshot.network, search: { simulations: 8 }, selfPlay });

  test('share its batches, and play the games that they would by themselves', async () => {
    const backend = await startBackend('wasm');
    const sizes = [];
    function evaluate(asked, states) {
      sizes.push(states.length / 3);
      return evaluateWhole(asked, states);
    }
    const [fed, alone] = await withPool(2, async (pool) => {
      const device = mainThreadDevice(backend, pool, { ...NATIVE_FEEDING, evaluate });
      const rounds = [withJobsFor(device, 2, config), config].map((each) => new SelfPlayJobs(each, 2, snapshot));
      // First, so that both threads have started.
      await localDispatcher(pool).play(rounds[1]);
      await localDispatcher(device).play(rounds[0]);
      return rounds.map((round) => round.collect());
    });
    expect(Math.max(...sizes)).toBeGreaterThan(128);
    expect(fed.evaluations).toBe(sizes.reduce((sum, size) => sum + size));
    expect(fed.records).toEqual(alone.records);
    expect(Buffer.from(fed.samples.buffer).equals(Buffer.from(alone.samples.buffer))).toBe(true);
  });

  test('are free for other work after it has failed', async () => {
    const backend = await startBackend('wasm');
    const small = { ...config, selfPlay: { ...config.selfPlay, games: 40 } };
    await withPool(2, async (pool) => {
      const failing = mainThreadDevice(backend, pool, {
        ...NATIVE_FEEDING,
        evaluate: () => Promise.reject(new Error('out of memory')),
      });
      await expect(localDispatcher(failing).play(new SelfPlayJobs(small, 1, snapshot))).rejects.toThrow(
        'out of memory',
      );
      const round = new SelfPlayJobs(small, 1, snapshot);
      await localDispatcher(mainThreadDevice(backend, pool, NATIVE_FEEDING)).play(round);
      expect(round.pending()).toEqual([]);
    });
  });
});
