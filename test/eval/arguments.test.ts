import { expect, test } from 'vitest';
import * as browser from '../../src/browser.ts';
import {
  accuracy,
  analyze,
  arena,
  emptyPosition,
  exportModel,
  loadBot,
  loadModel,
  loadPlayer,
  predict,
  shippedModel,
} from '../../src/index.ts';

const [model, position] = [shippedModel(), emptyPosition()];

test.each([
  [() => arena(model, 'safe'), 'a model plays by its path'],
  [() => arena('safe', loadPlayer('safe')), 'not a promise; await it'],
  [() => accuracy(model), 'a model plays by its path'],
  [() => analyze(model, position), 'a model plays by its path'],
  [() => loadPlayer(model), 'a model plays by its path'],
  [() => loadModel(model), 'expected a path'],
  [() => predict('checkpoints/default', position), 'loadModel opens one'],
  [() => exportModel('checkpoints/default', 'unused'), 'loadModel opens one'],
  [() => loadBot({ level: 'careful' }), 'options come second'],
  [() => browser.loadBot({ level: 'careful' }), 'options come second'],
])('an argument of the wrong kind is bad input, with the way that works (%#)', async (call, advice) => {
  await expect(async () => call()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(advice),
  });
});
