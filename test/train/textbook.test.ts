// What an ML engineer brings: convolutions, batch normalisation, dropout, a scalar value, and params to sweep.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parseOverride } from '../../src/config/keys.ts';
import { loadConfig } from '../../src/config/load.ts';
import { backendReady } from '../../src/device/tf/backend.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import { fullGame } from '../../src/env/rules.ts';
import { loadModel, predict, train } from '../../src/index.ts';
import { valueTarget } from '../../src/methods/targets.ts';
import { splitWeights } from '../../src/model/network.ts';
import { planSweep } from '../../src/sweep/plan.ts';
import { networkOfModule } from '../../src/train/own/module.ts';
import { scratch } from '../support/cli.ts';
import { safePosition } from '../support/positions.ts';
import { randomSamples } from '../support/samples.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

beforeAll(backendReady);

const folder = scratch();
const MODULE = join(folder, 'textbook.mjs');
writeFileSync(
  MODULE,
  `export default function build(tf, { filters = 2, rate = 0.3, chances = false }) {
    const state = tf.input({ shape: [8, 4, 4] });
    const x = [
      tf.layers.permute({ dims: [2, 3, 1] }),
      tf.layers.conv2d({ filters, kernelSize: 3, padding: 'same', name: 'eye' }),
      tf.layers.batchNormalization({ name: 'norm', momentum: 0.5 }),
      tf.layers.reLU(),
      tf.layers.flatten(),
      tf.layers.dropout({ rate }),
    ].reduce((y, layer) => layer.apply(y), state);
    const outputs = [tf.layers.dense({ units: 32 }).apply(x), tf.layers.dense({ units: 1, activation: 'tanh' }).apply(x)];
    if (chances) outputs.push(tf.layers.reshape({ targetShape: [32, 3] }).apply(tf.layers.dense({ units: 96 }).apply(x)));
    return tf.model({ inputs: state, outputs });
  }`,
);

const { network: _, ...TINY } = tinyConfig({
  selfPlay: { games: 6, minOpening: 15, maxOpening: 16 },
  training: { averagingSteps: 1 },
  arena: { simulations: 0, searchPositions: 0, games: 2, closingGames: 0 },
});
const configWith = (params, changes) => ({ ...TINY, network: { type: MODULE, params }, ...changes });

test('it trains on wasm to the same bits on any workers, and its statistics follow the data', async () => {
  const out = scratch();
  const { checkpoints, history } = await train(configWith({}), { out, name: 'one', workers: 1 });
  await train(configWith({}), { out, name: 'two', workers: 2 });
  expect(weightsOf(out, 'two', 2)).toBe(weightsOf(out, 'one', 2));
  const { info, weights } = loadModel(join(checkpoints, '2'));
  const parts = splitWeights(info.network, weights);
  expect(parts.get('norm/moving_mean').every((mean) => Math.abs(mean) > 1e-3)).toBe(true);
  expect(parts.get('norm/moving_variance').every((variance) => variance > 0 && Math.abs(variance - 1) > 0.01)).toBe(
    true,
  );
  for (const column of ['held_out_loss', 'policy_entropy', 'gradient_norm'])
    expect(history[1][column], column).toBeGreaterThan(0);
});

test('dropout acts in training alone, and one value is trained on its squared error', async () => {
  const positions = [11, 12, 13, 14].map((actions) => safePosition('standard', actions, 1));
  const samples = randomSamples(positions);
  async function withRate(rate) {
    const { network, weights } = await networkOfModule(MODULE, 1, { rate });
    const snapshot = { network, weights, condition: fullGame('standard') };
    const { losses } = await graphGradients(snapshot, samples, { value: 1, actionValues: 0 });
    return {
      loss: losses.value,
      prediction: await predict({ info: { rules: 'standard', network }, weights }, positions[0]),
    };
  }
  const [none, most] = [await withRate(0), await withRate(0.99999)];
  expect(most.prediction).toEqual(none.prediction);
  expect(Math.min(none.prediction.win, none.prediction.loss)).toBe(0);
  // With every unit dropped, the value is 0.
  const { shares, counts } = valueTarget(samples, 1);
  const squares = counts.reduce((sum, _, row) => sum + (shares[3 * row] - shares[3 * row + 2]) ** 2, 0);
  expect(most.loss).toBeCloseTo(squares, 4);
  expect(none.loss).not.toBeCloseTo(squares, 2);
});

test("a third output gets relational's method, its defaults, and the choice of PUCT", async () => {
  const [out, events] = [scratch(), []];
  const options = { out, workers: 1, onEvent: (event) => events.push(event) };
  await train(configWith({ chances: true, fliters: 3 }, { iterations: 1 }), { ...options, name: 'own' });
  expect(events[0]).toMatchObject({ method: { name: 'questions' }, config: { training: { optimizer: 'muon' } } });
  expect(events).toContainEqual({
    type: 'warning',
    message: expect.stringMatching(/^network.params.fliters has no effect/),
  });
  const byPuct = { iterations: 1, search: { ...TINY.search, method: 'puct' } };
  await train(configWith({ chances: true }, byPuct), { ...options, name: 'puct' });
  expect(weightsOf(out, 'puct', 1)).not.toBe(weightsOf(out, 'own', 1));
  await expect(train(configWith({}, { search: { method: 'questions' } }), options)).rejects.toThrow(
    /cannot search by "questions"/,
  );
});

test('params are set one at a time, and merge with those of a config that is extended', () => {
  writeFileSync(join(folder, 'base.yaml'), 'network: { type: ./textbook.mjs, params: { filters: 4, rate: 0 } }');
  writeFileSync(join(folder, 'top.yaml'), 'extends: base.yaml\nnetwork.params.rate: 0.5');
  const { config } = loadConfig(join(folder, 'top.yaml'), [parseOverride('network.params.sizes=[1, 2]')]);
  expect(config.network.params).toEqual({ filters: 4, rate: 0.5, sizes: [1, 2] });
});

function plan(text) {
  writeFileSync(join(folder, 'sweep.yaml'), text);
  return planSweep(join(folder, 'sweep.yaml'));
}
const OWN = 'set: { network.type: ./textbook.mjs }\n';

test('a sweep varies the params, and each variant gets the defaults of its own method', async () => {
  const { variants } = await plan(`${OWN}grid: { network.params.chances: [false, true] }`);
  expect(variants.map(({ name, config }) => [name, config.training.optimizer])).toEqual([
    ['network.params.chances=false', 'adamw'],
    ['network.params.chances=true', 'muon'],
  ]);
});

test.each([
  [`${OWN}grid: { network.params.fliters: [2, 4] }`, 'network.params.fliters'],
  [`${OWN}grid: { network.width: [32, 64] }`, 'network.width'],
  ['grid: { network.params.filters: [2, 4] }', 'network.params.filters'],
  ['grid: { search.exploration: [1, 2], training.reuse: [1, 2] }', 'search.exploration'],
  ['base: zero\nvariants: { a: {}, b: { set: { search.backup: mean } } }', 'search.backup'],
])('a sweep over a key that is not read is refused (%#)', async (text, key) => {
  await expect(plan(text)).rejects.toThrow(`does not read "${key}"`);
});

test('a key that only some variants read may be set for all, and one that PUCT reads may be swept with it', async () => {
  expect((await plan('set: { search.exploration: 3 }\ngrid: { network.type: [turns, pair] }')).variants).toHaveLength(
    2,
  );
  const byPuct = 'set: { network.type: relational, search.method: puct }\ngrid: { search.exploration: [1, 2] }';
  expect((await plan(byPuct)).variants).toHaveLength(2);
});
