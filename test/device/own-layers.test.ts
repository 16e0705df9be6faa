import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBackend } from '../../src/device/tf/backend.ts';
import { requireAgreementWithCpu } from '../../src/device/tf/layer-agreement.ts';
import { splitWeights } from '../../src/model/network.ts';
import { loadModel } from '../../src/store/models.ts';
import { networkOfModule } from '../../src/train/own/module.ts';
import { train } from '../../src/train/train.ts';
import { scratch } from '../support/cli.ts';
import { moduleWith } from '../support/own-network.ts';
import { largestDifference } from '../support/samples.ts';
import { tinyConfig } from '../support/training.ts';

const chain = (...layers) => `{ apply: (x) => [${layers}].reduce((y, layer) => layer.apply(y), x) }`;

function saved(source) {
  const path = join(scratch(), 'network.mjs');
  writeFileSync(path, source);
  return path;
}

async function check(layer, changes) {
  await useBackend('wasm');
  const { network } = await networkOfModule(saved(moduleWith(layer, changes)), 1);
  await requireAgreementWithCpu(network.layers.topology);
}

test.each([
  "conv2d({ name: 'odd', filters: 3, kernelSize: [1, 3], strides: 2, padding: 'same' })",
  "conv2d({ name: 'odd', filters: 3, kernelSize: [3, 1], strides: 2, padding: 'same', kernelInitializer: 'zeros' })",
  "depthwiseConv2d({ name: 'odd', kernelSize: [1, 3], strides: 2, padding: 'same' })",
])('%s, which wasm miscomputes, is refused by name', async (layer) => {
  await expect(check(`tf.layers.${layer}`)).rejects.toThrow(/the layer "odd" .* gets wrong outputs/);
});

test('the usual layers agree with the cpu back end', async () => {
  const layers = [
    "conv2d({ filters: 4, kernelSize: 3, padding: 'same', activation: 'relu' })",
    "conv2d({ filters: 4, kernelSize: [1, 3], padding: 'same' })",
    'batchNormalization()',
    'dropout({ rate: 0.5 })',
    'layerNormalization()',
    'upSampling2d({})',
    'maxPooling2d({ poolSize: 2 })',
    'timeDistributed({ layer: tf.layers.dense({ units: 2 }) })',
  ];
  await expect(check(chain(...layers.map((layer) => `tf.layers.${layer}`)))).resolves.toBeUndefined();
});

test('a layer that is also inside a wrapper is refused by name', async () => {
  const before = "const both = tf.layers.dense({ units: 2, name: 'both' });";
  await expect(check(chain('both', 'tf.layers.timeDistributed({ layer: both })'), { before })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('"both" (Dense) is shared'),
  });
});

test('whatever is frozen stays, by any route and with its statistics, and all else moves', async () => {
  const before = `const { dense, batchNormalization: norm, timeDistributed } = tf.layers;
    const inner = tf.input({ shape: [8, 4, 2] });
    const parts = [dense({ units: 2, name: 'fixed1' }), norm({ name: 'fixed2' })];
    const part = tf.model({ inputs: inner, outputs: parts[1].apply(parts[0].apply(inner)) });
    part.trainable = false;
    const single = dense({ units: 2, name: 'half' });
    single.apply(tf.input({ shape: [8, 4, 2] }));
    single.weights[0].trainable = false;`;
  const wrapped = "timeDistributed({ name: 'fixed4', trainable: false, layer: dense({ units: 2, name: 'fixed5' }) })";
  const layers = chain(
    'part',
    "norm({ name: 'fixed3', trainable: false })",
    wrapped,
    "norm({ name: 'free' })",
    'single',
  );
  const type = saved(moduleWith(layers, { before }));
  const selfPlay = { minOpening: 16, emptyBoardShare: 0 };
  const arena = { simulations: 0, searchPositions: 0, closingGames: 0 };
  const config = {
    ...tinyConfig({ iterations: 1, selfPlay, training: { reuse: 4, learningRate: 0.02 }, arena }),
    network: { type },
  };
  const { info, weights } = loadModel((await train(config, { out: scratch(), workers: 1 })).checkpoints);
  const start = await networkOfModule(type, info.run.seed);
  const first = [...splitWeights(start.network, start.weights).values()];
  const stayed = [...splitWeights(info.network, weights)]
    .filter(([, part], index) => largestDifference(part, first[index]) === 0)
    .map(([name]) => name);
  const names = info.network.layers.parameters.map(({ name }) => name);
  expect(stayed).toEqual(names.filter((name) => /fixed|half\/kernel/.test(name)));
  expect(stayed).toHaveLength(13);
});
