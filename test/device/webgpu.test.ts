// On a software adapter, with tiny shapes. Nothing here is timed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { requireAgreement } from '../../src/device/agreement.ts';
import { startBackend, stopBackend } from '../../src/device/backend.ts';
import { BATCH_POLICIES } from '../../src/device/tensor-engine.ts';
import { useBackend } from '../../src/device/tf/backend.ts';
import { softmax } from '../../src/device/tf/cross-entropy.ts';
import { evaluateWhole } from '../../src/device/tf/evaluator.ts';
import { gradientTensors, graphGradients } from '../../src/device/tf/gradients.ts';
import { webGpuRunner } from '../../src/device/webgpu/fused-runner.ts';
import { loadModel } from '../../src/index.ts';
import { ROW_SIZES } from '../../src/mcts/evaluator.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { definitionOf, splitWeights } from '../../src/model/network.ts';
import { withPool } from '../../src/node/pool.ts';
import { hasAdapter } from '../support/adapter.ts';
import { ROOT, runCli, scratch, startProgram } from '../support/cli.ts';
import { untrainedModel } from '../support/models.ts';
import { moduleWith } from '../support/own-network.ts';
import { safePosition } from '../support/positions.ts';
import { largestDifference, mixedPositions, packAll, randomSamples, relativeDistance } from '../support/samples.ts';
import { tinyConfig } from '../support/training.ts';

const LOSS_WEIGHTS = { value: 0.7, actionValues: 2 };
const LATE = [19, 20, 22, 23, 25].map((actions) => safePosition('standard', actions, actions));
const small = (type, rules = 'standard', depth = 1) => snapshotOf(untrainedModel(rules, type, { depth }));

/** A device for this test alone. */
async function ownDevice() {
  const backend = await startBackend('webgpu');
  onTestFinished(() => stopBackend(backend));
  return tf.backend().device;
}

describe.runIf(hasAdapter)('beside wasm', () => {
  beforeAll(async () => {
    const backend = await startBackend('webgpu');
    return () => stopBackend(backend);
  });

  async function onBoth(work) {
    await useBackend('wasm');
    const wanted = await work();
    await useBackend('webgpu');
    return [await work(), wanted];
  }

  test.each([
    ['gnn', 'standard'],
    ['relational', 'advanced'],
  ])('the fused shaders give its outputs and gradients (%s, %s)', async (type, rules) => {
    const snapshot = small(type, rules, 2);
    const positions = mixedPositions(rules, rules === 'standard' ? 19 : 5);
    const samples = randomSamples(positions);
    const [found, wanted] = await onBoth(async () => ({
      rows: await BATCH_POLICIES.webgpu.evaluate(snapshot, packAll(positions)),
      ...(await graphGradients(snapshot, samples, LOSS_WEIGHTS, 'whole')),
    }));
    expect(found.rows.length).toBe(ROW_SIZES[definitionOf(snapshot.network).method] * positions.length);
    expect(largestDifference(found.rows, wanted.rows)).toBeLessThan(1e-4);
    const parts = splitWeights(snapshot.network, found.gradients);
    for (const [name, part] of splitWeights(snapshot.network, wanted.gradients))
      expect(relativeDistance(parts.get(name), part), name).toBeLessThan(2e-3);
  });

  test('a batch that is too large for the card is taken in pieces', async () => {
    await useBackend('webgpu');
    const { network, condition, weights } = small('gnn');
    const samples = randomSamples(LATE);
    const submit = vi.spyOn(tf.backend().device.queue, 'submit');
    onTestFinished(() => submit.mockRestore());
    async function withRoom(bytes) {
      submit.mockClear();
      const runner = webGpuRunner(network, condition, bytes);
      const sums = tf.tidy(() => gradientTensors(runner, weights, samples, LOSS_WEIGHTS, 'whole'));
      return { gradients: await sums.gradients.data(), submits: submit.mock.calls.length };
    }
    const [whole, pieces] = [await withRoom(2 ** 29), await withRoom(4.4 * weights.length)];
    expect(pieces.submits).toBeGreaterThan(whole.submits + 8);
    expect(relativeDistance(pieces.gradients, whole.gradients)).toBeLessThan(1e-5);
  });

  test('the chances of more actions than a dispatch has workgroups are all right', async () => {
    const logits = Float32Array.from({ length: 3 * 70_000 }, (_, at) => 5 * Math.sin(at));
    const [found, wanted] = await onBoth(() => softmax(tf.tensor(logits, [70_000, 3])).data());
    expect(largestDifference(found, wanted)).toBeLessThan(1e-5);
  });

  test('a gradient takes few calls and one read, and leaves nothing behind', async () => {
    await useBackend('webgpu');
    const step = () => graphGradients(small('gnn', 'standard', 2), randomSamples(LATE), LOSS_WEIGHTS, 'whole');
    await step();
    const tensors = tf.memory().numTensors;
    const [calls, reads] = [vi.spyOn(tf.engine(), 'runKernelFunc'), vi.spyOn(tf.backend(), 'getBufferData')];
    onTestFinished(() => vi.restoreAllMocks());
    await step();
    expect(calls.mock.calls.length).toBeLessThan(120);
    expect(reads).toHaveBeenCalledOnce();
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test('the first check passes a sound card, and stops one whose shaders do nothing', async () => {
    await useBackend('webgpu');
    const probe = { snapshot: small('gnn'), samples: randomSamples(LATE) };
    await withPool(1, async (pool) => {
      await requireAgreement(probe, pool);
      const idle = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups').mockImplementation(() => {});
      onTestFinished(() => idle.mockRestore());
      const other = { ...probe, samples: randomSamples(LATE.toReversed()) };
      await expect(requireAgreement(other, pool)).rejects.toThrow(/differ from those of wasm/);
    });
  });
});

describe.runIf(hasAdapter)("the device's errors are thrown", () => {
  const compute = () => tf.neg(tf.ones([2000])).data();

  test('for a shader that does not compile', async () => {
    (await ownDevice()).createShaderModule({ code: 'not a shader' });
    await expect(compute()).rejects.toThrow(/the WebGPU device failed: .*WGSL/);
  });

  test('for a lost device, and the next start has a new one', async () => {
    const lost = await startBackend('webgpu');
    const snapshot = small('gnn');
    const rows = await evaluateWhole(snapshot, packAll(LATE));
    tf.backend().device.destroy();
    await expect(compute()).rejects.toThrow(/the WebGPU device was lost.*\nA run resumes/);
    await stopBackend(lost);
    await ownDevice();
    expect(await evaluateWhole(snapshot, packAll(LATE))).toEqual(rows);
  });
});

describe.runIf(hasAdapter)('train', () => {
  const tiny = (type, iterations) =>
    tinyConfig({
      iterations,
      network: { type, depth: 1 },
      selfPlay: { games: 4, minOpening: 20, maxOpening: 22 },
      training: { batchSize: 8, reuse: 1 },
      arena: { simulations: 0, searchPositions: 0, games: 2, closingGames: 0 },
    });

  async function trainOn(backend, out, config, env) {
    writeFileSync(join(out, 'tiny.json'), JSON.stringify(config));
    return runCli(['train', 'tiny.json', '--backend', backend, '--workers', '1'], { cwd: out, env });
  }

  test('resumes a run of wasm, names the adapter as software, and learns what wasm learns', async () => {
    const [mixed, plain] = [scratch(), scratch()];
    await Promise.all([trainOn('wasm', mixed, tiny('gnn', 1)), trainOn('wasm', plain, tiny('gnn', 2))]);
    const origin = loadModel(join(mixed, 'checkpoints/tiny/latest')).weights;
    expect(await trainOn('webgpu', mixed, tiny('gnn', 2))).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Back end webgpu, device swiftshader.*software/),
    });
    const [a, b] = [mixed, plain].map((out) =>
      loadModel(join(out, 'checkpoints/tiny/latest')).weights.map((weight, at) => weight - origin[at]),
    );
    expect(relativeDistance(a, b)).toBeLessThan(0.1);
  });

  test('gpu refuses software with both causes, and auto passes it by', async () => {
    expect(await trainOn('gpu', scratch(), tiny('gnn', 1))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/- .*(does not load|no usable GPU).*\n- WebGPU .*is software/),
    });
    expect(await trainOn('auto', scratch(), tiny('gnn', 1))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Back end wasm'),
    });
  });

  test('as a library, learns a convolution of your own, and lets its host end', async () => {
    const out = scratch();
    writeFileSync(join(out, 'own.mjs'), moduleWith('tf.layers.conv2d({ filters: 2, kernelSize: 3 })'));
    const config = { ...tiny(join(out, 'own.mjs'), 1), backend: 'webgpu' };
    const entry = JSON.stringify(join(ROOT, 'dist/index.js'));
    const script = `import { train } from ${entry}; console.log((await train(${JSON.stringify(config)}, { workers: 1 })).history.length);`;
    writeFileSync(join(out, 'host.mjs'), script);
    expect(await startProgram([process.execPath, 'host.mjs'], { cwd: out }).done).toMatchObject({
      code: 0,
      stdout: '1\n',
    });
  });
});
