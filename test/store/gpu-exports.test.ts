// Stock TF.js on its GPU back ends, with software in place of the card, and on wasm in a page.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-webgpu';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { startBackend, stopBackend } from '../../src/device/backend.ts';
import { encode, exportModel, loadModel, parsePosition, predict } from '../../src/index.ts';
import { NETWORKS } from '../../src/model/networks/index.ts';
import { zeroModel } from '../../src/store/models.ts';
import { hasAdapter } from '../support/adapter.ts';
import { hasChromium, openPage, serveFolder } from '../support/browser.ts';
import { ROOT, scratch } from '../support/cli.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { largestDifference } from '../support/samples.ts';

const TYPES = Object.keys(NETWORKS);
const POSITIONS = [safePosition('standard', 15, 1), parsePosition('135./..../..../.... 7')];

async function exported(type, folder) {
  const model =
    type === 'turns'
      ? loadModel(join(ROOT, 'checkpoints/shipped/standard'))
      : untrainedModel('standard', type, { depth: 1 });
  await exportModel(model, folder);
  // Software is slow at the graph of turns.
  const positions = POSITIONS.slice(0, type === 'turns' ? 1 : 2);
  const predictions = await Promise.all(positions.map((position) => predict(model, position)));
  const expected = predictions.flatMap(({ policy, win, draw, loss }) => [...policy, win, draw, loss]);
  return { expected, planes: positions.flatMap((position) => [...encode(position)]) };
}

/** Also runs in the page. */
async function run({ url, planes }, library = globalThis.tf) {
  const graph = await library.loadGraphModel(`${url}model.json`);
  const state = library.tensor(planes, [planes.length / 128, 8, 4, 4]);
  const [logits, value] = graph.execute({ state }, ['policy', 'value']);
  const rows = library.concat([library.softmax(logits), value], 1);
  return { logits: [...(await logits.data())], rows: [...(await rows.data())] };
}

describe.runIf(hasAdapter)('on webgpu', () => {
  beforeAll(async () => {
    const backend = await startBackend('webgpu');
    return () => stopBackend(backend);
  });

  test.each(TYPES)('an export of %s gives what `predict` does', async (type) => {
    await startBackend('wasm');
    const folder = scratch();
    const [{ expected, planes }, url] = [await exported(type, folder), await serveFolder(folder)];
    await tf.setBackend('webgpu');
    expect(largestDifference((await run({ url, planes }, tf)).rows, expected)).toBeLessThan(1e-4);
  });
});

// Software takes far longer to compile a shader than to run it. One page, and these flags, make the fewest.
const FEW_SHADERS = { WEBGL_PACK: false, WEBGL_USE_SHAPES_UNIFORMS: true, SOFTWARE_WEBGL_ENABLED: true };

test.runIf(hasChromium)(
  'on webgl with half floats, each export gives about what `predict` does',
  async () => {
    const folder = scratch();
    const url = await serveFolder(folder);
    writeFileSync(join(folder, 'index.html'), '<!doctype html>');
    const page = await openPage(url);
    await page.addScriptTag({ path: join(ROOT, 'node_modules/@tensorflow/tfjs/dist/tf.min.js') });
    const precision = await page.evaluate(
      async (flags) => {
        const { tf } = globalThis;
        for (const [name, value] of Object.entries(flags)) tf.env().set(name, value);
        await tf.setBackend('webgl');
        return [tf.getBackend(), (await tf.add([2048], [1]).data())[0]];
      },
      { ...FEW_SHADERS, WEBGL_FORCE_F16_TEXTURES: true, WEBGL_CPU_FORWARD: false },
    );
    expect(precision).toEqual(['webgl', 2048]);
    for (const type of TYPES) {
      const { expected, planes } = await exported(type, join(folder, type));
      const { logits, rows } = await page.evaluate(run, { url: `${url}${type}/`, planes });
      expect(logits.every(Number.isFinite), type).toBe(true);
      expect(largestDifference(rows, expected), type).toBeLessThan(0.03);
    }
  },
  600_000,
);

test.runIf(hasChromium)("the manual's snippet runs an export on wasm in a page", async () => {
  const [app, model] = [scratch(), zeroModel()];
  const [, code] = /```js\n(import \* as tf.*?)```/s.exec(readFileSync(join(ROOT, 'docs/export.md'), 'utf8'));
  mkdirSync(join(app, 'node_modules'));
  symlinkSync(ROOT, join(app, 'node_modules/quarto-zero'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/@tensorflow'), join(app, 'node_modules/@tensorflow'), 'junction');
  writeFileSync(join(app, 'main.js'), code.replace('console.log', 'window.printed = Array.of'));
  writeFileSync(join(app, 'index.html'), '<!doctype html><script type="module" src="./main.js"></script>');
  await build({ root: app, base: './', configFile: false, logLevel: 'error', build: { minify: false } });
  cpSync(join(ROOT, 'node_modules/@tensorflow/tfjs-backend-wasm/dist'), join(app, 'dist/wasm'), {
    recursive: true,
    filter: (path) => /(dist|\.wasm)$/.test(path),
  });
  await exportModel(model, join(app, 'dist/model'));
  const page = await openPage(await serveFolder(join(app, 'dist')));
  const [[action], [value]] = await (await page.waitForFunction('window.printed')).jsonValue();
  const { policy, win, draw, loss } = await predict(model, parsePosition('.b5./..../..e./.f8. 7'));
  expect(policy[action]).toBeCloseTo(Math.max(...policy), 4);
  expect(largestDifference(value, [win, draw, loss])).toBeLessThan(1e-4);
});
