import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { beforeAll, expect, test } from 'vitest';
import { parseOverride } from '../../src/config/keys.ts';
import { loadConfig } from '../../src/config/load.ts';
import { predict } from '../../src/device/evaluators.ts';
import { encode } from '../../src/env/encoding.ts';
import { emptyPosition, legalActions, play } from '../../src/env/position.ts';
import { splitWeights } from '../../src/model/network.ts';
import { exportModel } from '../../src/store/export.ts';
import { loadModel } from '../../src/store/models.ts';
import { planSweep } from '../../src/sweep/plan.ts';
import { networkOfModule } from '../../src/train/own/module.ts';
import { train } from '../../src/train/train.ts';
import { ROOT, runCli, scratch } from '../support/cli.ts';
import { moduleWith } from '../support/own-network.ts';
import { largestDifference } from '../support/samples.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

const { network: _, ...SHAPELESS } = tinyConfig({ training: { reuse: 4, learningRate: 0.02 } });
const FROZEN =
  "tf.layers.dense({ units: 2, activation: 'tanh', name: 'fixed', trainable: false, kernelInitializer: 'orthogonal' })";

/** A project whose config, in a folder of its own, names a module beside it. */
function project(source = moduleWith(FROZEN), changes = {}) {
  const out = scratch();
  mkdirSync(join(out, 'configs'));
  const [config, module] = ['own.json', 'My Network.mjs'].map((name) => join(out, 'configs', name));
  writeFileSync(config, JSON.stringify({ ...SHAPELESS, network: { type: './My Network.mjs' }, ...changes }));
  writeFileSync(module, source);
  return { out, config, module, train: (options) => train(config, { out, workers: 1, ...options }) };
}

const reference = project();
const checkpoints = join(reference.out, 'checkpoints/own');
beforeAll(() => reference.train());

test('a module is relative to its config file, or to the current folder after --set', () => {
  expect(loadConfig(reference.config).config.network.type).toBe(reference.module);
  const set = loadConfig(reference.config, [parseOverride('network.type=./Other.js')]);
  expect(set.config.network.type).toBe(join(process.cwd(), 'Other.js'));
});

test("training starts from the module's weights for the seed, and moves all but the frozen ones", async () => {
  const [start, other] = [await networkOfModule(reference.module, 1), await networkOfModule(reference.module, 2)];
  expect(start.weights).not.toEqual(other.weights);
  const { info, weights } = loadModel(join(checkpoints, '2'));
  const before = [...splitWeights(start.network, start.weights).values()];
  const moved = [...splitWeights(info.network, weights)].map(([name, part], index) => [
    name.startsWith('fixed/'),
    largestDifference(part, before[index]) > 1e-6,
  ]);
  expect(moved).toHaveLength(8);
  for (const [isFrozen, hasMoved] of moved) expect(hasMoved).toBe(!isFrozen);
});

test('a run resumes to the same bits by name, with other workers, moved, and running none of its code', async () => {
  const first = project(undefined, { iterations: 1 });
  await first.train();
  writeFileSync(first.module, 'throw new Error("this was run");');
  const cwd = join(scratch(), 'moved');
  renameSync(first.out, cwd);
  const resumed = await runCli(['train', '--name', 'own', '--iterations', '2', '--workers', '2'], { cwd });
  expect(resumed.code, resumed.stderr).toBe(0);
  expect(weightsOf(cwd, 'own', 2)).toBe(weightsOf(reference.out, 'own', 2));
  expect(loadConfig(join(cwd, 'logs/own/run.json')).config.network.type).toBe(join(cwd, 'configs/My Network.mjs'));
  rmSync(join(cwd, 'checkpoints'), { recursive: true });
  await expect(train(undefined, { out: cwd, name: 'own' })).rejects.toThrow(/runs the module.*trust it.*run\.json/);
});

test('the same config resumes, unless its layers have changed', async () => {
  const copy = project();
  for (const kind of ['checkpoints', 'logs'])
    cpSync(join(reference.out, kind), join(copy.out, kind), { recursive: true });
  expect((await copy.train()).history).toHaveLength(2);
  writeFileSync(copy.module, moduleWith(FROZEN.replace('tanh', 'elu')));
  await expect(copy.train()).rejects.toThrow(/network\.type .*My Network\.mjs: its layers have changed/);
  await expect(copy.train({ name: 'heir', from: checkpoints })).rejects.toThrow(/not those of --from/);
});

test('--from needs no module, and "custom" needs --from', async () => {
  const options = { out: scratch(), workers: 1 };
  await expect(train({ network: { type: 'custom' } }, options)).rejects.toThrow(/layers of a --from model/);
  await expect(train({ network: { type: 'pair' } }, { ...options, from: checkpoints })).rejects.toThrow(/custom there/);
  const heir = await train({ ...SHAPELESS, iterations: 1 }, { ...options, from: checkpoints });
  expect(loadModel(heir.checkpoints).info.network).toEqual(loadModel(checkpoints).info.network);
});

test('a sweep finds modules beside its file', async () => {
  const file = join(reference.out, 'configs/sweep.yaml');
  writeFileSync(file, 'grid: { network.type: [./My Network.mjs, resnet] }');
  expect((await planSweep(file)).variants.map(({ config }) => config.network.type)).toEqual([
    reference.module,
    'resnet',
  ]);
  writeFileSync(file, 'grid: { network.type: [./missing.js] }');
  await expect(planSweep(file)).rejects.toThrow(/network\.type .*: cannot read .*missing\.js/);
});

async function openStock(folder) {
  const { modelTopology, weightsManifest } = JSON.parse(readFileSync(join(folder, 'model.json'), 'utf8'));
  const weightData = new Uint8Array(readFileSync(join(folder, 'weights.bin'))).buffer;
  return tf.loadLayersModel(tf.io.fromMemory({ modelTopology, weightSpecs: weightsManifest[0].weights, weightData }));
}

test.each([
  ['a new model', checkpoints],
  ['a stored one', join(ROOT, 'test/fixtures/custom-model-v2')],
])('the tfjs export of %s opens with tf.loadLayersModel, and agrees with `predict`', async (_which, path) => {
  const folder = scratch();
  await exportModel(loadModel(path), folder);
  const position = [3, 21, 12].reduce(play, emptyPosition());
  const expected = await predict(loadModel(folder), position);
  const [logits, value] = (await openStock(folder)).predict(tf.tensor(encode(position), [1, 8, 4, 4]));
  const legal = legalActions(position);
  const found = [...tf.softmax(tf.gather(logits, legal, 1)).dataSync(), ...tf.softmax(value).dataSync()];
  const { policy, win, draw, loss } = expected;
  expect(largestDifference(found, [...legal.map((action) => policy[action]), win, draw, loss])).toBeLessThan(1e-4);
});

test('the onnx export is refused, with the way that works', async () => {
  await expect(exportModel(loadModel(checkpoints), scratch(), { format: 'onnx' })).rejects.toThrow(
    /custom.*loadLayersModel/,
  );
});

const MINE = `class Mine extends tf.layers.Layer { static className = 'Mine'; call([x]) { return x.neg(); } }
  tf.serialization.registerClass(Mine);`;
const NESTED_SOFTMAX = "tf.sequential({ name: 'head', layers: [tf.layers.softmax({ inputShape: [32] })] })";
const SHARED = `const shared = tf.layers.dense({ units: 3, name: 'twice' });
  const inner = tf.input({ shape: [3] });
  const part = tf.model({ inputs: inner, outputs: shared.apply(inner) });`;
const MY_START = `class Halves extends tf.initializers.ones().constructor { static className = 'Halves'; }
  tf.serialization.registerClass(Halves);`;

test.each([
  ['export default 1', /default export must be a function/],
  ['export default (', /does not load/],
  ['export default () => ({})', /must return a tf.LayersModel/],
  [moduleWith('tf.layers.nothing()'), /it failed: .*nothing/],
  [moduleWith(undefined, { input: '{ shape: [4, 4, 8] }' }), /one input of shape \[8, 4, 4\], not \[4, 4, 8\]/],
  [moduleWith(undefined, { outputs: 'policy' }), /two outputs.*not \[32\]/],
  [
    moduleWith(undefined, { outputs: '[value, policy]' }),
    /first output must be \[32\].*"chances" \(Dense\) gives \[3\]/,
  ],
  [moduleWith(undefined, { value: "{ units: 3, activation: 'softmax' }" }), /"chances" \(Dense\) gives chances/],
  [
    moduleWith(undefined, { outputs: `[${NESTED_SOFTMAX}.apply(policy), value]` }),
    /first output must be policy logits, but the layer "head" \(Sequential\) gives chances/,
  ],
  [
    moduleWith(undefined, { before: SHARED, outputs: '[policy, shared.apply(part.apply(value))]' }),
    /"twice" \(Dense\) is shared/,
  ],
  [moduleWith("tf.layers.batchNormalization({ axis: 1, name: 'norm' })"), /"norm" .* must normalise the last axis/],
  [moduleWith("tf.layers.dense({ units: 1, kernelRegularizer: 'l1l2' })"), /\(Dense\) has a kernelRegularizer/],
  [moduleWith('new Mine({})', { before: MINE }), /\(Mine\) is not one of tf.layers/],
  [moduleWith('tf.layers.dense({ units: 1, biasInitializer: new Halves() })', { before: MY_START }), /rebuild.*Halves/],
  [moduleWith(undefined, { before: 'await 0;' }).replace('function', 'async function'), /another model each time/],
])('a module that cannot work is refused before any folder is made (%#)', async (source, cause) => {
  const bad = project(source);
  await expect(bad.train()).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(cause) });
  expect(existsSync(join(bad.out, 'checkpoints'))).toBe(false);
});

test.each([
  ['as it loads', 'await new Promise(() => {});'],
  ['as it builds', 'export default () => new Promise(() => {});'],
])('a module that waits for ever %s is named', async (_when, source) => {
  const { out, config } = project(source);
  const { code, stderr } = await runCli(['train', config, '--workers', '1'], { cwd: out });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/My Network\.mjs: .*a promise that never settles/)]);
});

// In a process of its own, since the whole of TF.js, which this file loads, adds the methods that these layers call.
test('every stock initializer and recurrent layer trains, and its export opens in stock TF.js', async () => {
  const dense = Object.keys(tf.initializers).map(
    (name) => `dense({ units: 2, kernelInitializer: tf.initializers.${name}({ value: 1 }) })`,
  );
  const recurrent = ['gru', 'lstm', 'simpleRNN'].map((name) => `${name}({ units: 2, returnSequences: true })`);
  const layers = ['reshape({ targetShape: [2, 32] })', 'dense({ units: 2 })', ...dense, ...recurrent];
  const chain = `{ apply: (x) => [${layers.map((layer) => `tf.layers.${layer}`)}].reduce((y, layer) => layer.apply(y), x) }`;
  const { out, config } = project(moduleWith(chain), { iterations: 1 });
  const { code, stderr } = await runCli(['train', config, '--workers', '1'], { cwd: out });
  expect(code, stderr).toBe(0);
  await exportModel(loadModel(join(out, 'checkpoints/own')), join(out, 'export'));
  const [logits] = (await openStock(join(out, 'export'))).predict(tf.ones([1, 8, 4, 4]));
  expect(logits.dataSync().filter(Number.isFinite)).toHaveLength(32);
});
