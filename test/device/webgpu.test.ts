// On a software adapter, with tiny shapes. Nothing here is timed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { requireAgreement } from '../../src/device/agreement.ts';
import { startBackend, stopBackend } from '../../src/device/backend.ts';
import { evaluateHere, OFFLOADS } from '../../src/device/offload.ts';
import { TensorStepper } from '../../src/device/stepper.ts';
import { useBackend } from '../../src/device/tf/backend.ts';
import { softmax } from '../../src/device/tf/cross-entropy.ts';
import { RELATION_WORDS } from '../../src/device/webgpu/fused-shader.ts';
import { card } from '../../src/device/webgpu/operation.ts';
import { loadModel } from '../../src/index.ts';
import { ROW_SIZES } from '../../src/mcts/evaluator.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { definitionOf, splitWeights } from '../../src/model/network.ts';
import { freshState } from '../../src/model/optimizer.ts';
import { SAMPLE_WORDS, statesOf } from '../../src/model/sample.ts';
import { Pool, withPool } from '../../src/node/pool.ts';
import { probeOf } from '../../src/train/probe.ts';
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

/** Each fault changes a line of the shader. A word that is otherwise unused turns one on, so all share one compilation. */
const FAULTS = [
  ['max pooling gives 0', 'return term.scale * total;', 'term.way == MAX', /its (logits|chances)/],
  ['max pooling passes no gradient back', 'return term.scale * total;', 'term.way == MAXBACK', /its gradients of "/],
  ['every bias is ignored', 'if (term.way == BIAS)', 'term.way == BIAS', /its (logits|chances)/],
];
const FAULT_WORD = 31;
let fault = 0;

function allowFaults(device) {
  const [compile, write] = [device.createShaderModule.bind(device), GPUQueue.prototype.writeBuffer];
  const withFault = (code, [, line, when], index) =>
    code.replace(line, `if (words[${FAULT_WORD}] == ${index + 1} && ${when}) { return vec4f(); } ${line}`);
  device.createShaderModule = (module) => compile({ ...module, code: FAULTS.reduce(withFault, module.code) });
  GPUQueue.prototype.writeBuffer = function (buffer, at, data) {
    return write.call(this, buffer, at, fault && data.length === RELATION_WORDS ? data.with(FAULT_WORD, fault) : data);
  };
}

/** Gives the rows and the gradient, for samples that come from several workers. */
async function computed(name, snapshot, parts) {
  const { evaluator, evaluate, prepare, differentiate } = OFFLOADS[name];
  const requests = [];
  const replies = Promise.resolve().then(() => evaluate(snapshot, requests));
  const ask = (request) => ((index) => replies.then((all) => all[index]))(requests.push(request) - 1);
  const rows = await Promise.all(parts.map((samples) => evaluator(snapshot, ask)(statesOf(samples))));
  const gradients = new Float32Array(snapshot.weights.length);
  const prepared = parts.map((samples) => prepare(snapshot, samples, LOSS_WEIGHTS));
  const losses = await differentiate(snapshot, prepared, LOSS_WEIGHTS, gradients);
  return { rows: rows.flatMap((each) => [...each]), gradients, losses };
}

describe.runIf(hasAdapter)('beside wasm', () => {
  const pool = new Pool(1);
  beforeAll(async () => {
    const backend = await startBackend('webgpu');
    allowFaults(tf.backend().device);
    return () => Promise.all([pool.close(), stopBackend(backend)]);
  });

  async function onBoth(work) {
    await useBackend('wasm');
    const wanted = await work('stock');
    await useBackend('webgpu');
    return [await work('fused'), wanted];
  }

  test.each([
    ['gnn', 'standard'],
    ['relational', 'advanced'],
  ])('the fused shaders give its outputs and gradients (%s, %s)', async (type, rules) => {
    const snapshot = small(type, rules, 2);
    const positions = mixedPositions(rules, rules === 'standard' ? 19 : 5);
    // A position that comes twice in a row shares its tokens.
    const samples = [positions.slice(0, 2), [positions[2], ...positions.slice(2)]].map((each) => randomSamples(each));
    const [found, wanted] = await onBoth((name) => computed(name, snapshot, samples));
    expect(found.rows.length).toBe(ROW_SIZES[definitionOf(snapshot.network).method] * (positions.length + 1));
    expect(largestDifference(found.rows, wanted.rows)).toBeLessThan(1e-4);
    for (const [name, loss] of Object.entries(wanted.losses)) expect(found.losses[name], name).toBeCloseTo(loss, 2);
    const parts = splitWeights(snapshot.network, found.gradients);
    for (const [name, part] of splitWeights(snapshot.network, wanted.gradients))
      expect(relativeDistance(parts.get(name), part), name).toBeLessThan(2e-3);
  });

  test('a batch that is too large for the card is taken in pieces', async () => {
    await useBackend('webgpu');
    const snapshot = small('gnn');
    const samples = [LATE.slice(0, 3), LATE.slice(3)].map((each) => randomSamples(each));
    const [submit, { mostBytes }] = [vi.spyOn(GPUQueue.prototype, 'submit'), card()];
    onTestFinished(() => {
      submit.mockRestore();
      card().mostBytes = mostBytes;
    });
    async function withRoom(bytes) {
      submit.mockClear();
      card().mostBytes = bytes;
      return { ...(await computed('fused', snapshot, samples)), submits: submit.mock.calls.length };
    }
    const [whole, pieces] = [await withRoom(mostBytes), await withRoom(4 * snapshot.weights.length)];
    expect(largestDifference(pieces.rows, whole.rows)).toBeLessThan(1e-6);
    expect(pieces.losses.policy).toBeCloseTo(whole.losses.policy, 4);
    expect(pieces.submits).toBeGreaterThan(whole.submits + 8);
    expect(relativeDistance(pieces.gradients, whole.gradients)).toBeLessThan(1e-5);
  });

  test('the chances of more actions than a dispatch has workgroups are all right', async () => {
    const logits = Float32Array.from({ length: 3 * 70_000 }, (_, at) => 5 * Math.sin(at));
    const [found, wanted] = await onBoth(() => softmax(tf.tensor(logits, [70_000, 3])).data());
    expect(largestDifference(found, wanted)).toBeLessThan(1e-5);
  });

  test('the steps that a card serves do not depend on the number of workers', async () => {
    await useBackend('webgpu');
    const { config } = loadConfig({ selfPlay: { minOpening: 16 }, training: { batchSize: 6, shards: 3 } });
    const { snapshot, samples } = await probeOf(config, 8);
    const replay = { words: samples, oldest: 0, size: samples.length / SAMPLE_WORDS };
    async function stepsOn(threads, offload) {
      const stepper = new TensorStepper(config, freshState(snapshot.weights), threads, offload);
      const request = { replay, steps: 3, learningRate: 0.001, condition: snapshot.condition, seed: 'steps' };
      return { ...(await stepper.learn(request, () => {})), weights: stepper.state().weights };
    }
    const [one, onWasm] = [await stepsOn(pool, 'fused'), await stepsOn(pool)];
    expect(await withPool(2, (two) => stepsOn(two, 'fused'))).toEqual(one);
    expect(one.samples).toBe(onWasm.samples);
    expect(one.losses.actionValues / onWasm.losses.actionValues).toBeCloseTo(1, 3);
  });

  test('a batch leaves no tensor behind', async () => {
    await useBackend('webgpu');
    const work = () => computed('fused', small('gnn'), [randomSamples(LATE)]);
    await work();
    const tensors = tf.memory().numTensors;
    await work();
    expect(tf.memory().numTensors).toBe(tensors);
  });

  describe('the check at the start', () => {
    async function check() {
      await useBackend('webgpu');
      const { config } = loadConfig({ network: { type: 'gnn' }, selfPlay: { minOpening: 16 } });
      return requireAgreement(config, 'fused', await probeOf(config, 6), pool);
    }

    test('passes a sound card', () => check().then(({ gradient }) => expect(gradient).toBeLessThan(1e-3)));

    test.each(FAULTS)('stops a card where %s', async (name, _line, _when, message) => {
      fault = 1 + FAULTS.findIndex(([each]) => each === name);
      await expect(check().finally(() => (fault = 0))).rejects.toThrow(message);
    });

    test('stops a card that goes wrong only in a step', async () => {
      const { differentiate } = OFFLOADS.fused;
      const spy = vi.spyOn(OFFLOADS.fused, 'differentiate').mockImplementationOnce(differentiate);
      spy.mockResolvedValueOnce({ policy: 1, value: 1, actionValues: 1 });
      onTestFinished(() => spy.mockRestore());
      await expect(check()).rejects.toThrow(/its optimizer's steps differ/);
    });

    test('ends with the cause if the card fails in a step', async () => {
      const { differentiate } = OFFLOADS.fused;
      const spy = vi.spyOn(OFFLOADS.fused, 'differentiate').mockImplementationOnce(differentiate);
      spy.mockRejectedValueOnce(new Error('out of memory'));
      onTestFinished(() => spy.mockRestore());
      await expect(check()).rejects.toThrow('out of memory');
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
    const rows = await evaluateHere(OFFLOADS.fused, snapshot, packAll(LATE));
    tf.backend().device.destroy();
    await expect(compute()).rejects.toThrow(/the WebGPU device was lost.*\nA run resumes/);
    const more = packAll([...LATE, ...LATE.toReversed(), ...mixedPositions('standard', 40)]);
    await expect(evaluateHere(OFFLOADS.fused, snapshot, more)).rejects.toThrow('the WebGPU device was lost');
    await stopBackend(lost);
    await ownDevice();
    expect(await evaluateHere(OFFLOADS.fused, snapshot, packAll(LATE))).toEqual(rows);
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
    expect(await trainOn('webgpu', mixed, tiny('gnn', 2), { QUARTO_ADAPTER: 'SwiftShader' })).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Back end webgpu, device swiftshader.*software/),
    });
    const [a, b] = [mixed, plain].map((out) =>
      loadModel(join(out, 'checkpoints/tiny/latest')).weights.map((weight, at) => weight - origin[at]),
    );
    expect(relativeDistance(a, b)).toBeLessThan(0.1);
  });

  test('an adapter is chosen by its name, and a wrong name lists them', async () => {
    const { code, stderr } = await trainOn('auto', scratch(), tiny('gnn', 1), { QUARTO_ADAPTER: 'no such card' });
    expect(code).not.toBe(0);
    expect(stderr).toMatch(/QUARTO_ADAPTER is "no such card".*SwiftShader/s);
  });

  test('zero-gpu refuses software with the causes and the remedies, and auto passes it by', async () => {
    expect(await runCli(['train', 'zero-gpu'], { cwd: scratch() })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/- WebGPU .*is software.*NVIDIA_DRIVER_CAP.*\n- .*(does not load|no usable GPU)/),
    });
    expect(await trainOn('auto', scratch(), tiny('gnn', 1))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Back end wasm'),
    });
  });

  test('a card that fails its check stops a run that asks for it, and auto says why it takes wasm', async () => {
    // The null back end passes for a card, and computes nothing.
    const env = { DAWNNODE_BACKEND: 'null' };
    expect(await trainOn('webgpu', scratch(), tiny('gnn', 1), env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('differ from those of wasm'),
    });
    expect(await trainOn('auto', scratch(), tiny('gnn', 1), env)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/wasm is used.*differ from those of wasm.*Back end wasm/s),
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
