import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { randomOpening } from '../../src/env/opening.ts';
import { sensibleActions } from '../../src/env/position.ts';
import { positionsOf } from '../../src/env/record.ts';
import * as quarto from '../../src/index.ts';
import { ROOT, scratch, startProgram } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';

const { createRandom, InputError, parsePosition, predict, search } = quarto;
const openedBy = (actions, seed) => positionsOf(randomOpening('standard', actions, createRandom(seed))).at(-1);
const POSITIONS = [9, 10, 13, 14, 19, 20, 26].map(openedBy);
const OPEN = openedBy(8, 1);
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each([
  ['turns', 'net:12', quarto.shippedModel('standard')],
  ...['gnn', 'relational'].map((type) => {
    const model = untrainedModel('standard', type, { depth: 1 });
    return [type, `net:12:${saveModel(model, scratch())}`, model];
  }),
])('with a %s model', (_, spec, model) => {
  test("a search takes the player's action, and lists the sensible ones", async () => {
    const player = await quarto.loadPlayer(spec);
    for (const position of POSITIONS) {
      const { action, value, actions } = await search(model, position, { simulations: 12, random: createRandom(1) });
      expect(action).toBe(await player.act(position, createRandom(1)));
      expect(actions.map((each) => each.action)).toEqual(sensibleActions(position));
      expect(sum(actions.map(({ prior }) => prior))).toBeCloseTo(1);
      expect(Math.abs(value)).toBeLessThanOrEqual(1);
    }
  });

  test.each(['auto', 'puct'])('values by %s are those of the side to act, giving or placing', async (method) => {
    for (const position of [1, 2, 3].flatMap((seed) => [openedBy(22, seed), openedBy(23, seed)])) {
      const { action, value, actions } = await search(model, position, { simulations: 5000, method, temperature: 5 });
      const exact = { W: 1, D: 0, L: -1 }[quarto.solve(position).value];
      expect(value).toBeCloseTo(exact);
      expect(actions.find((each) => each.action === action).value).toBeCloseTo(exact);
    }
  });

  test('noise changes the visits, and a temperature the action, as the generator says', async () => {
    const searched = (options) => search(model, OPEN, { simulations: 12, random: createRandom(1), ...options });
    const [plain, noisy, again] = [await searched(), await searched({ noise: 1 }), await searched({ noise: 1 })];
    expect(noisy).toEqual(again);
    expect(noisy.actions).not.toEqual(plain.actions);
    const hot = [];
    for (const seed of [1, 2, 3, 4, 5, 6]) hot.push(await searched({ temperature: 9, random: createRandom(seed) }));
    expect(new Set(hot.map(({ action }) => action)).size).toBeGreaterThan(1);
    for (const { action, actions } of hot)
      expect(actions.find((each) => each.action === action).visits).toBeGreaterThan(0);
  });

  test('a batch is predicted as its positions are', async () => {
    const batch = await predict(model, POSITIONS);
    for (const [index, position] of POSITIONS.entries()) {
      const { policy, win } = await predict(model, position);
      expect(batch[index]).toMatchObject({
        policy: policy.map((p) => expect.closeTo(p, 4)),
        win: expect.closeTo(win, 4),
      });
    }
    expect(await predict(model, [])).toEqual([]);
  });
});

test.each(['gnn', 'relational'])(
  "%s gives each action's chances, in the form that searchPlayer takes",
  async (type) => {
    const model = untrainedModel('standard', type);
    const winnable = parsePosition('135./..../..../.... 7');
    const [open, won] = await predict(model, [OPEN, winnable]);
    const totals = Array.from({ length: 32 }, (_, action) => sum(open.actions.slice(3 * action, 3 * action + 3)));
    expect(totals).toEqual([...quarto.legalMask(OPEN)].map((legal) => expect.closeTo(Number(legal), 4)));
    expect(won.actions.slice(3 * 19, 3 * 20)).toEqual([1, 0, 0]);
    expect(await predict(quarto.shippedModel('standard'), OPEN)).not.toHaveProperty('actions');
    const player = quarto.searchPlayer((position) => predict(model, position), 5, { method: 'questions' });
    expect(sensibleActions(OPEN)).toContain(await player.act(OPEN));
    const { actions } = await search(model, OPEN, { simulations: 8, noise: 0.25, temperature: 1 });
    expect(sum(actions.map(({ visits }) => visits))).toBe(7);
  },
);

test.each([
  [{ noise: 2 }, /"noise" must be a number from 0 to 1/],
  [{ temperature: Number.NaN }, /"temperature" must be/],
  [{ random: 1 }, /"random" must be a function/],
  [{ simulatons: 5 }, /Did you mean "simulations"/],
  [{ simulations: -1 }, /number of simulations/],
  [{ exploration: 2 }, /does not read "exploration"/],
  [200, /must be an object/],
])('a search with %j is refused', async (options, cause) => {
  const refusal = await search(quarto.shippedModel('standard'), OPEN, options).catch((error) => error);
  expect([refusal instanceof InputError, refusal.message]).toEqual([true, expect.stringMatching(cause)]);
});

test('a finished position, or one of other rules, is refused, in a batch too', async () => {
  const model = quarto.shippedModel('standard');
  for (const position of [parsePosition('1357/..../..../.... -'), quarto.emptyPosition('advanced')]) {
    await expect(search(model, position)).rejects.toThrow(InputError);
    await expect(predict(model, [OPEN, position])).rejects.toThrow(InputError);
  }
});

test('the symmetry that `canonical` gives leads to its position, and its inverse brings actions back', () => {
  for (const position of POSITIONS) {
    const { position: image, symmetry } = quarto.canonical(position);
    expect(quarto.mapPosition(symmetry, position)).toEqual(image);
    const back = quarto.inverseSymmetry(symmetry);
    for (const action of quarto.legalActions(image))
      expect(quarto.play(position, quarto.mapAction(back, action))).toEqual(
        quarto.mapPosition(back, quarto.play(image, action)),
      );
  }
});

test('the textbook example plays, learns from its samples, and is judged', async () => {
  const command = [process.execPath, '--import', 'tsx', join('examples', 'alphazero.ts'), '1', '1', '6'];
  const { code, stdout, stderr } = await startProgram(command, { cwd: ROOT, input: '' }).done;
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^iteration 0: 0 samples, \d+% mistakes.*\niteration 1: [1-9]\d* samples, \d+% mistakes/);
});
