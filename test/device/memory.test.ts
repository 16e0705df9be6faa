import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { loadConfig } from '../../src/config/load.ts';
import { startBackend, stopBackend } from '../../src/device/backend.ts';
import { requireMemory } from '../../src/device/memory.ts';
import { evaluateHere, OFFLOADS } from '../../src/device/offload.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import * as tf from '../../src/device/tf/tfjs.ts';
import { FusedNetwork } from '../../src/model/message-passing/fused.ts';
import { messagePassingOf } from '../../src/model/network.ts';
import { statesOf } from '../../src/model/sample.ts';
import { drawFrom } from '../../src/model/sampling.ts';
import { probeOf } from '../../src/train/probe.ts';

const LOSS_WEIGHTS = { value: 1, actionValues: 1 };

describe('on wasm, the guard expects about the memory that a shard of gnn takes', () => {
  const BATCH_SIZE = 16_384;

  async function expectedBytesOfBoard(config) {
    const engine = { backend: await startBackend('wasm'), leastBatch: 1 };
    const settings = { ...config, training: { ...config.training, batchSize: BATCH_SIZE, shards: 1 } };
    const refusal = await requireMemory(settings, engine, 1, (count) => probeOf(config, count)).catch((error) => error);
    return (Number(/need about ([\d.]+) GB.*raise "training.shards"/.exec(refusal.message)[1]) * 2 ** 30) / BATCH_SIZE;
  }

  test('in the heap of the fused operations', async () => {
    const { config } = loadConfig('zero-gpu');
    const { snapshot, samples } = await probeOf(config, 150);
    const fused = new FusedNetwork(messagePassingOf(config.network), snapshot.condition);
    const before = fused.heap.floats().byteLength;
    fused.forward(fused.batchOf(statesOf(samples)));
    const taken = (fused.heap.floats().byteLength - before) / 150;
    expect(Math.abs((await expectedBytesOfBoard(config)) / taken - 1)).toBeLessThan(0.25);
  });

  test('in stock operations, which compute each sample of a board', async () => {
    const { config: fused } = loadConfig({ selfPlay: { minOpening: 16 } });
    const config = { ...fused, network: { ...fused.network, isStock: true } };
    const expected = await expectedBytesOfBoard(config);
    const { snapshot, samples } = await probeOf(config, 8);
    const { peakBytes } = await tf.profile(async () => void (await graphGradients(snapshot, samples, LOSS_WEIGHTS)));
    expect(Math.abs(expected / (peakBytes / 8) - 1)).toBeLessThan(0.5);
  });
});

// Dawn's null back end needs no driver. It checks every call, computes nothing, and has little memory.
describe('on a card', () => {
  beforeAll(() => {
    vi.stubEnv('DAWNNODE_BACKEND', 'null');
    return () => vi.unstubAllEnvs();
  });

  /** Opens a card on which others have left about this many bytes. */
  async function cardWith(bytes) {
    const backend = await startBackend('webgpu');
    const { device } = tf.backend();
    const taken = [];
    onTestFinished(() => {
      for (const buffer of taken) buffer.destroy();
      return stopBackend(backend);
    });
    async function take(size) {
      device.pushErrorScope('out-of-memory');
      taken.push(device.createBuffer({ size, usage: GPUBufferUsage.STORAGE }));
      return !(await device.popErrorScope());
    }
    const spare = device.createBuffer({ size: bytes, usage: GPUBufferUsage.STORAGE });
    for (const size of [2 ** 26, 2 ** 20, 2 ** 14]) while (await take(size));
    spare.destroy();
  }

  function gradientWith(name, { snapshot, samples }) {
    const { prepare, differentiate } = OFFLOADS[name];
    const parts = [prepare(snapshot, samples, LOSS_WEIGHTS)];
    return differentiate(snapshot, parts, LOSS_WEIGHTS, new Float32Array(snapshot.weights.length));
  }

  async function dispatchesOf(work) {
    const dispatch = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
    onTestFinished(() => dispatch.mockRestore());
    dispatch.mockClear();
    await work();
    return dispatch.mock.calls.length;
  }

  test("a step of zero-gpu's network that fits takes at most 400 dispatches", async () => {
    await cardWith(2 ** 27);
    const probe = await probeOf(loadConfig('zero-gpu').config, 32);
    expect(await dispatchesOf(() => gradientWith('fused', probe))).toBeLessThanOrEqual(400);
  });

  test('fused operations cut a batch to fit the memory that is free', async () => {
    await cardWith(2 ** 24);
    const { snapshot, samples } = await probeOf(loadConfig({}).config, 64);
    const dispatchesFor = (boards) =>
      dispatchesOf(() =>
        gradientWith('fused', { snapshot, samples: drawFrom(samples, boards, createRandom(1), true) }),
      );
    const [few, many] = [await dispatchesFor(4), await dispatchesFor(256)];
    expect(many).toBeGreaterThan(2 * few);
  });

  test('where not even one position fits, no setting is named', async () => {
    await cardWith(2 ** 14);
    await expect(gradientWith('fused', await probeOf(loadConfig({}).config, 2))).rejects.toThrow(
      /out of memory.*\nClose other programs[^\n]*$/,
    );
  });

  test.each([
    ['learning', (probe) => gradientWith('padded', probe), /a lower "training.batchSize"/],
    [
      'self-play',
      ({ snapshot, samples }) => evaluateHere(OFFLOADS.padded, snapshot, statesOf(samples)),
      /"selfPlay.games" below 200/,
    ],
  ])('stock operations that do not fit name the setting for %s', async (_, work, advice) => {
    await cardWith(2 ** 20);
    const { config } = loadConfig({ network: { type: 'resnet', depth: 1 } });
    await expect(work(await probeOf(config, 200))).rejects.toThrow(advice);
  });
});
