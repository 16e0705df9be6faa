import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { initialWeights } from '../../src/model/network.ts';
import { readCsv } from '../../src/node/csv.ts';
import { loadModel } from '../../src/store/models.ts';
import { hasBinding } from '../support/binding.ts';
import { runCli, scratch } from '../support/cli.ts';
import { moduleWith } from '../support/own-network.ts';
import { relativeDistance } from '../support/samples.ts';
import { tinyConfig } from '../support/training.ts';

/** Late games are short, and the judge has tests of its own. */
const QUICK = {
  iterations: 1,
  selfPlay: { minOpening: 16, maxOpening: 20, emptyBoardShare: 0 },
  arena: { simulations: 0, searchPositions: 0, policyPositions: 6, closingGames: 0 },
};

const TURNS = { network: { type: 'turns' } };

async function trainOn(backend, changes, env) {
  const out = scratch();
  writeFileSync(join(out, 'tiny.json'), JSON.stringify(tinyConfig({ ...QUICK, ...changes })));
  return { out, ...(await runCli(['train', 'tiny.json', '--backend', backend, '--workers', '1'], { cwd: out, env })) };
}

test.runIf(hasBinding)(
  'turns trains on the native binding, to about the loss that its kernel reaches on other batches',
  async () => {
    const [native, wasm] = [await trainOn('native', TURNS), await trainOn('auto', TURNS)];
    expect(native).toMatchObject({ code: 0, stderr: expect.stringContaining('Back end native') });
    // A kernel is faster than any back end.
    expect(wasm).toMatchObject({ code: 0, stderr: expect.stringContaining('Back end wasm') });
    const [nativeRow, wasmRow] = [native, wasm].map(({ out }) => readCsv(join(out, 'logs/tiny/metrics.csv'))[0]);
    expect(Number(nativeRow.value_loss)).toBeCloseTo(Number(wasmRow.value_loss), 1);
  },
);

test.runIf(hasBinding).each([
  // SOAP's first bases come from a few gradients, and so magnify their rounding.
  ['gnn', 'native', { batchSize: 8, optimizer: 'adamw' }],
  ['pair', 'auto', { reuse: 3 }],
  ['resnet', 'auto', { reuse: 3 }],
])('%s trains on the binding, with the back end %s, as it does on wasm', async (type, backend, training) => {
  const selfPlay = { minOpening: 19, maxOpening: 20, emptyBoardShare: 0 };
  const changes = { network: { type }, search: { simulations: 6 }, selfPlay, training };
  const [native, wasm] = [await trainOn(backend, changes), await trainOn('wasm', changes)];
  expect(native).toMatchObject({ code: 0, stderr: expect.stringContaining('Back end native') });
  const [nativeRow, wasmRow] = [native, wasm].map(({ out }) => readCsv(join(out, 'logs/tiny/metrics.csv'))[0]);
  for (const loss of ['policy_loss', 'value_loss'])
    expect(Number(nativeRow[loss])).toBeCloseTo(Number(wasmRow[loss]), 2);

  // Against the distance that training moved the weights, not against their size.
  const [a, b] = [native, wasm].map(({ out }) => loadModel(join(out, 'checkpoints/tiny')));
  const origin = initialWeights(a.info.network, createRandom(1, 'weights'));
  const moved = (weights) => weights.map((weight, index) => weight - origin[index]);
  expect(relativeDistance(moved(a.weights), moved(b.weights))).toBeLessThan(0.1);
});

test('where the binding does not load, auto takes wasm and native fails clearly', async () => {
  const folder = scratch();
  writeFileSync(
    join(folder, 'broken.cjs'),
    "require.extensions['.node'] = () => { throw new Error('libtensorflow.so: no such file'); };",
  );
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'broken.cjs'))}` };
  expect(await trainOn('auto', { network: { type: 'resnet' } }, env)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Back end wasm'),
  });
  expect(await trainOn('native', {}, env)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/does not load.*build-native.sh/),
  });
});

test.runIf(hasBinding)('auto takes the binding for a convolution of your own', async () => {
  const module = join(scratch(), 'convolved.mjs');
  writeFileSync(module, moduleWith('tf.layers.conv2d({ filters: 2, kernelSize: 3 })'));
  const trained = await trainOn('auto', { network: { type: module } });
  expect(trained).toMatchObject({ code: 0, stderr: expect.stringContaining('Back end native') });
});
