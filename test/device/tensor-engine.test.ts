import * as tf from '@tensorflow/tfjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { startBackend } from '../../src/device/backend.ts';
import { OFFLOADS } from '../../src/device/offload.ts';
import { tensorEngine } from '../../src/device/tensor-engine.ts';
import { evaluateWhole, tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { withPool } from '../../src/node/pool.ts';
import { localDispatcher, SelfPlayJobs, withJobsFor } from '../../src/train/self-play-jobs.ts';
import { hasBinding } from '../support/binding.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { evaluateAll, largestDifference, packAll, randomSamples, relativeDistance } from '../support/samples.ts';

const POSITIONS = [19, 20, 22, 23, 25].map((actions) => safePosition('standard', actions, actions));

test.runIf(hasBinding).each(['turns', 'gnn', 'resnet'])(
  'a native gradient of %s is that of wasm, in one read',
  async (type) => {
    const gradientOn = async (backend) => {
      await startBackend(backend);
      const snapshot = snapshotOf(untrainedModel('standard', type));
      return (await graphGradients(snapshot, randomSamples(POSITIONS), { value: 1, actionValues: 1 }, 'whole'))
        .gradients;
    };
    expect(relativeDistance(await gradientOn('wasm'), await gradientOn('native'))).toBeLessThan(1e-3);
    const [tensors, reads] = [tf.memory().numTensors, vi.spyOn(tf.backend(), 'readSync')];
    onTestFinished(() => reads.mockRestore());
    await gradientOn('native');
    // Starting the back end reads once too.
    expect(reads).toHaveBeenCalledTimes(2);
    expect(tf.memory().numTensors).toBe(tensors);
  },
);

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
  // This thread's wasm stands in for the binding.
  const engineOn = (pool) => tensorEngine(config, { name: 'native' }, pool);
  function spyOnBatches() {
    const spy = vi.spyOn(OFFLOADS.stock, 'evaluate');
    onTestFinished(() => spy.mockRestore());
    return spy;
  }

  test('share its batches, and play the games that they would by themselves', async () => {
    await startBackend('wasm');
    const batches = spyOnBatches();
    const [fed, alone] = await withPool(2, async (pool) => {
      const device = engineOn(pool);
      const rounds = [withJobsFor(device, 2, config), config].map((each) => new SelfPlayJobs(each, 2, snapshot));
      // First, so that both threads have started.
      await localDispatcher(pool).play(rounds[1]);
      await localDispatcher(device).play(rounds[0]);
      return rounds.map((round) => round.collect());
    });
    const sizes = batches.mock.calls.map(([, requests]) => requests.reduce((sum, { length }) => sum + length / 3, 0));
    expect(Math.max(...sizes)).toBeGreaterThan(128);
    expect(fed.evaluations).toBe(sizes.reduce((sum, size) => sum + size));
    expect(fed.records).toEqual(alone.records);
    expect(Buffer.from(fed.samples.buffer).equals(Buffer.from(alone.samples.buffer))).toBe(true);
  });

  test('are free for other work after it has failed', async () => {
    await startBackend('wasm');
    const small = { ...config, selfPlay: { ...config.selfPlay, games: 40 } };
    await withPool(2, async (pool) => {
      spyOnBatches().mockRejectedValueOnce(new Error('out of memory'));
      await expect(localDispatcher(engineOn(pool)).play(new SelfPlayJobs(small, 1, snapshot))).rejects.toThrow(
        'out of memory',
      );
      const round = new SelfPlayJobs(small, 1, snapshot);
      await localDispatcher(engineOn(pool)).play(round);
      expect(round.pending()).toEqual([]);
    });
  });
});
