import { join } from 'node:path';
import * as ort from 'onnxruntime-web';
import { expect, test } from 'vitest';
import { pack } from '../../src/env/packed.ts';
import { RULE_SETS } from '../../src/env/rules.ts';
import { evaluatorOfPlayer, resolvePlayer } from '../../src/eval/players/player-spec.ts';
import {
  createRandom,
  encode,
  exportModel,
  loadPlayer,
  play,
  predict,
  safeActions,
  searchPlayer,
} from '../../src/index.ts';
import { actionChancesAt } from '../../src/mcts/evaluator.ts';
import { encodeOnnx } from '../../src/model/formats/onnx.ts';
import { EXPLAIN } from '../../src/players/search-report.ts';
import { scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { saveOutsideModel } from '../support/onnx.ts';
import { safePosition } from '../support/positions.ts';
import { largestDifference } from '../support/samples.ts';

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

test.each(RULE_SETS)('an export of gnn predicts as its checkpoint does, and plays (%s)', async (rules) => {
  const model = untrainedModel(rules, 'gnn', { depth: 1 });
  const [file] = await exportModel(model, scratch(), { format: 'onnx' });
  const warnings = [];
  const player = await loadPlayer(`net:12:${file}`, { warn: (text) => warnings.push(text) });
  const twin = searchPlayer((position) => predict(model, position), 12, { method: 'questions' });
  for (const length of [11, 12, 15, 16]) {
    const position = safePosition(rules, length, length);
    const [{ prediction }, own] = [await player[EXPLAIN](position, createRandom(1)), await predict(model, position)];
    const numbersOf = ({ policy, actions, win, draw, loss }) => [...policy, ...actions, win, draw, loss];
    expect(largestDifference(numbersOf(prediction), numbersOf(own))).toBeLessThan(1e-4);
    expect(await player.act(position, createRandom(1))).toBe(await twin.act(position, createRandom(1)));
  }
  expect(warnings).toEqual([expect.stringContaining('gets a plainer search')]);
  await player.close();
});

test.each(RULE_SETS)("the `turns` output of gnn holds each turn's chances (%s)", async (rules) => {
  const model = untrainedModel(rules, 'gnn', { depth: 1 });
  const giving = safePosition(rules, 8, 1);
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(encodeOnnx(model));
  const { turns } = await session.run({ state: new ort.Tensor(encode(giving), [1, 8, 4, 4]) });
  const open = safeActions(giving).flatMap((piece) => safeActions(play(giving, piece)).map((cell) => [piece, cell]));
  expect(open.length).toBeGreaterThan(5);
  for (const [piece, action] of open) {
    const odds = [0, 1, 2].map((outcome) => Math.exp(turns.data[3 * (16 * piece + action - 16) + outcome]));
    const chances = odds.map((each) => each / odds.reduce((sum, other) => sum + other));
    const { actions } = await predict(model, play(giving, piece));
    expect(largestDifference(chances, actions.slice(3 * action, 3 * action + 3))).toBeLessThan(1e-4);
  }
  await session.release();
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
