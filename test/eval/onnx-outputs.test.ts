import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pack } from '../../src/env/packed.ts';
import { evaluatorOfPlayer, resolvePlayer } from '../../src/eval/players/player-spec.ts';
import { createRandom, encode, exportModel, loadPlayer } from '../../src/index.ts';
import { actionChancesAt } from '../../src/mcts/evaluator.ts';
import { scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { saveOutsideModel } from '../support/onnx.ts';
import { safePosition } from '../support/positions.ts';

const POSITION = safePosition('standard', 13, 1);

test('an ONNX model may give one value, from -1 to 1', async () => {
  const opened = (activation, toValue) => {
    const path = saveOutsideModel(join(scratch(), 'm.onnx'), { values: 1, activation, toValue });
    return evaluatorOfPlayer(resolvePlayer(`net:9:${path}`));
  };
  const { evaluator, close } = await opened('Tanh', 0.01);
  const [win, draw, loss] = (await evaluator.evaluate(pack(POSITION))).subarray(32);
  const value = Math.tanh(0.01 * encode(POSITION).reduce((sum, each) => sum + each));
  expect([win - loss, win + draw + loss]).toEqual([expect.closeTo(value, 5), expect.closeTo(1, 5)]);
  await close();
  await expect(opened('Identity', 1)).rejects.toThrow(/not from -1 to 1; end it with a tanh/);
});

test("one that gives each action's chances gets the search by questions, and plays as its checkpoint", async () => {
  const [folder, model] = [scratch(), untrainedModel('standard', 'relational', { depth: 1 })];
  const [file] = await exportModel(model, folder, { format: 'onnx' });
  const warnings = [];
  const players = [await loadPlayer(`net:20:${file}`, { warn: (text) => warnings.push(text) })];
  players.push(await loadPlayer(`net:20:${saveModel(model, scratch())}`));
  for (let seed = 0; seed < 5; seed++) {
    const position = safePosition('standard', 14 + seed, seed);
    expect(await players[0].act(position, createRandom(1))).toBe(await players[1].act(position, createRandom(1)));
  }
  expect(warnings).toEqual([]);
  await players[0].close();
});

test.each(['Identity', 'Softmax', 'LogSoftmax'])(
  'a value and actions that end in %s give the same chances',
  async (end) => {
    const path = saveOutsideModel(join(scratch(), 'm.onnx'), { activation: end, actionsEnd: end });
    const { evaluator, close } = await evaluatorOfPlayer(resolvePlayer(`net:9:${path}`));
    const row = await evaluator.evaluate(pack(POSITION));
    await close();
    expect(row[32]).toBeCloseTo(1 / 3);
    expect(row[actionChancesAt(20)]).toBeCloseTo(0.995, 3);
  },
);
