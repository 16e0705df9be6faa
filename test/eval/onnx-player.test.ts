import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePlayer } from '../../src/eval/players/player-spec.ts';
import { createRandom, exportModel, InputError, loadModel, loadPlayer, parsePosition } from '../../src/index.ts';
import { EXPLAIN } from '../../src/players/search-report.ts';
import { runCli, scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { saveOutsideModel } from '../support/onnx.ts';
import { safePosition } from '../support/positions.ts';

const outside = (changes) => saveOutsideModel(join(scratch(), 'theirs.onnx'), changes);

async function open(spec, options) {
  const player = await loadPlayer(spec, options);
  onTestFinished(player.close);
  return player;
}

test('an ONNX export plays as its checkpoint does, and keeps to its rules', async () => {
  const [folder, model] = [scratch(), untrainedModel('advanced', 'pair', { depth: 1 })];
  const [file] = await exportModel(model, folder, { format: 'onnx' });
  expect(() => loadModel(folder)).toThrow(`net:200:${file}`);
  saveModel(model, folder);
  for (const simulations of [0, 8]) {
    const [onnx, own] = [await open(`net:${simulations}:${file}`), await open(`net:${simulations}:${folder}`)];
    for (const length of [8, 13, 16, 19]) {
      const position = safePosition('advanced', length, length);
      expect(await onnx.act(position, createRandom(1))).toBe(await own.act(position, createRandom(1)));
    }
  }
  expect(() => resolvePlayer(file, { rules: 'standard' })).toThrow('trained for the advanced rules');
});

test.each([
  {},
  { batch: 1 },
  { batch: 4 },
  { weightsIn: 'theirs.onnx.data' },
  { weightsIn: './theirs.data' },
  { weightsIn: 'weights/theirs.data', biasIn: 'attribute' },
  { input: 'state:0' },
])('an outside model with %j plays its favourite legal action, under either rules', async (changes) => {
  for (const rules of ['standard', 'advanced']) {
    const player = await open(`net:0:${outside(changes)}`, { rules });
    expect(await player.act(parsePosition('f.../..../..../...e -', rules))).toBe(13);
    expect(await player.act(parsePosition('f.../..../..../...e 3', rules))).toBe(30);
  }
});

test.each(['Identity', 'Softmax', 'LogSoftmax'])(
  'a policy that ends in %s gives the same priors',
  async (policyEnd) => {
    const player = await open(`net:0:${outside({ policyEnd })}`);
    const { prediction } = await player[EXPLAIN](parsePosition('f.../..../..../...e 3'), createRandom(1));
    expect(prediction.policy[30] / prediction.policy[29]).toBeCloseTo(Math.E);
    expect(prediction.policy[30]).toBeCloseTo(1 - 1 / Math.E);
  },
);

test('logits that are 0 in most positions are still logits', async () => {
  // It dislikes giving piece 0 while a tall piece is on c1, and nothing else.
  const toPolicy = new Float32Array(128 * 32);
  toPolicy[2 * 32] = -1;
  const player = await open(`net:0:${outside({ liking: () => 0, toPolicy })}`);
  const { prediction } = await player[EXPLAIN](parsePosition('..f./..../..../.... -'), createRandom(1));
  expect(prediction.policy[1] / prediction.policy[0]).toBeCloseTo(Math.E);
});

test('an outside model plays a match on a worker', async () => {
  const args = ['arena', `net:30:${outside({ batch: 2 })}`, 'random', '--games', '6', '--workers', '1', '--json'];
  const { code, stdout, stderr } = await runCli(args);
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).wins).toBeGreaterThanOrEqual(5);
});

test.each([
  [{ input: 'x' }, 'no input named "state"; its inputs are "x". To rename one, see'],
  [{ planes: 7 }, 'has the shape [?, 7, 4, 4], not [batch, 8, 4, 4]'],
  [{ batch: 100_000 }, 'the limit is 4096'],
  [{ activation: 'Identity', toValue: NaN }, 'not chances that sum to 1'],
  [{ activation: 'Unheard' }, 'ONNX Runtime cannot run'],
  [{ weightsIn: 'in/../theirs.data' }, 'must lie in its own folder'],
  [{ irVersion: 99 }, /IR version is 99, and onnxruntime-web reads up to \d+\. To lower it/],
  [{ opset: 99 }, /opset is 99; export it with an opset of at most \d+$/],
])('an outside model with %j is refused with the cause', async (changes, cause) => {
  const playing = open(`net:5:${outside(changes)}`).then((player) => player.act(safePosition('standard', 6, 1)));
  await expect(playing).rejects.toThrow(InputError);
  await expect(playing).rejects.toThrow(cause);
});

test('a file that is missing, or is no model, is named', () => {
  const file = join(scratch(), 'notes.onnx');
  expect(() => resolvePlayer(`net:5:${file}`)).toThrow('notes.onnx: no such file');
  for (const text of ['', 'some notes']) {
    writeFileSync(file, text);
    expect(() => resolvePlayer(file)).toThrow('not an ONNX model');
  }
  expect(() => resolvePlayer(join(file, 'inner.onnx'))).toThrow(InputError);
});

test("a copy of a model is refused while its weights' file belongs to the original", () => {
  const file = outside({ weightsIn: 'theirs.onnx.data' });
  const copy = file.replace('theirs.onnx', 'old.onnx');
  copyFileSync(file, copy);
  expect(() => resolvePlayer(copy)).toThrow(/belongs to .*theirs\.onnx.*external_data=False/);
  rmSync(file);
  expect(resolvePlayer(copy).kind).toBe('onnx');
});
