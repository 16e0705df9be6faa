import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportModel, isOver, loadModel } from '../../src/index.ts';
import { hasChromium, openPage, serveFolder } from '../support/browser.ts';
import { ROOT, scratch } from '../support/cli.ts';
import { untrainedModel } from '../support/models.ts';
import { finishGame, serveExport } from '../support/page.ts';
import { V0_3 } from '../support/releases.ts';

test.runIf(hasChromium)('the site of a network of your own plays a whole game with TF.js', async () => {
  const folder = scratch();
  await exportModel(loadModel(join(ROOT, 'test/fixtures/custom-model-v2')), folder, { format: 'web' });
  const page = await openPage(`${await serveFolder(folder)}#v=2&rules=standard&computer=1&opponent=network`);
  const asked = [];
  page.context().on('request', (request) => asked.push(request.url()));
  expect(isOver(await finishGame(page, (button) => button.click()))).toBe(true);
  expect(asked).toContainEqual(expect.stringMatching(/tensors\/.*\.wasm$/));
});

test.runIf(hasChromium).each([
  ['gnn', untrainedModel('advanced', 'gnn')],
  ['relational', loadModel(V0_3.path('export'))],
])('the site of %s plays a whole game', async (_, model) => {
  const page = await openPage(`${await serveExport(model)}#v=2&rules=${model.info.rules}&computer=1&opponent=network`);
  expect(isOver(await finishGame(page, (button) => button.click()))).toBe(true);
});

test('the site of a network with a kernel has no TF.js', async () => {
  const folder = scratch();
  await exportModel(untrainedModel(), folder, { format: 'web' });
  expect(['worker.js', 'tensors'].map((name) => existsSync(join(folder, 'assets', name)))).toEqual([true, false]);
});
