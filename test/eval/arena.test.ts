import { afterAll, expect, test } from 'vitest';
import { emptyPosition, legalActions, outcome } from '../../src/env/position.ts';
import { positionsOf } from '../../src/env/record.ts';
import { judgeSuite, measureAccuracy, shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { accuracy, arena } from '../../src/eval/library.ts';
import { playMatch, summarizeMatch } from '../../src/eval/matches/arena.ts';
import { modelPlayer, resolvePlayer } from '../../src/eval/players/player-spec.ts';
import { Pool } from '../../src/node/pool.ts';
import { safePlayer } from '../../src/players/simple.ts';
import { untrainedModel } from '../support/models.ts';

const [one, three] = [new Pool(1), new Pool(3)];
afterAll(() => Promise.all([one.close(), three.close()]));

const [random, safe] = ['random', 'safe'].map((spec) => resolvePlayer(spec));
const rules = 'standard';
const suite = shippedSuite(rules, 'validation');

function summaryOf(scores) {
  return summarizeMatch(scores.map((score) => ({ score, record: { start: emptyPosition(), actions: [] } })));
}

test('each opening is played from both seats, and the tally agrees with the records', async () => {
  const match = await playMatch(one, safe, random, { rules, games: 40, opening: 6 });
  const openings = match.records.map((record) => record.actions.slice(0, 6).join());
  expect(openings.filter((_, game) => game % 2 === 0)).toEqual(openings.filter((_, game) => game % 2 === 1));
  expect(new Set(openings).size).toBe(20);
  const winners = match.records.map((record) => outcome(positionsOf(record).at(-1)));
  expect(match.wins).toBe(winners.filter((winner, game) => winner === game % 2).length);
  expect(match.draws).toBe(winners.filter((winner) => winner === 'draw').length);
  expect(match).toMatchObject({ distinctGames: 40, losses: 40 - match.wins - match.draws });
  expect(match.interval[0]).toBeGreaterThan(0.5);
});

test('the seed decides the games, and the workers do not', async () => {
  const players = [modelPlayer(untrainedModel(), 16), resolvePlayer('minimax:2')];
  const match = await playMatch(one, ...players, { rules, games: 21, seed: 5 });
  expect(match.games).toBe(21);
  expect(await playMatch(three, ...players, { rules, games: 21, seed: 5 })).toEqual(match);
  expect((await playMatch(one, ...players, { rules, games: 21, seed: 6 })).records).not.toEqual(match.records);
});

test('two games repeated count as two', async () => {
  const first = { act: (position) => legalActions(position)[0] };
  const last = { act: (position) => legalActions(position).at(-1) };
  expect((await arena(first, last, { games: 40, opening: 0 })).distinctGames).toBe(2);
});

test('all draws and all wins still have an interval', () => {
  const drawn = summaryOf(Array(40).fill(0.5));
  expect(drawn).toMatchObject({ score: 0.5, elo: 0, interval: [expect.closeTo(0.42), expect.closeTo(0.58)] });
  expect(summaryOf([1, ...Array(39).fill(0.5)]).interval[0]).toBeLessThan(0.5);
  expect(summaryOf(Array(40).fill(1))).toMatchObject({ score: 1, interval: [expect.closeTo(0.81), 1] });
});

test('the interval is over pairs, so openings that decide both games add no noise', () => {
  expect(summaryOf(Array(20).fill([1, 0]).flat()).interval).toEqual(summaryOf(Array(40).fill(0.5)).interval);
});

test("a player object plays the very games of its spec, and isn't closed", async () => {
  const own = { ...safePlayer, close: () => expect.unreachable() };
  const match = await playMatch(one, safe, random, { rules, games: 10 });
  expect(await arena(own, 'random', { games: 10, workers: 1 })).toEqual(match);
});

test("an object's illegal action is reported with the position", async () => {
  await expect(accuracy({ act: () => 32 })).rejects.toThrow(/illegal action 32 .* in position "[.0-9a-f/]{19} /);
});

test('safe errs at the rate of chance, and perfect never', async () => {
  const { early, middle, late, all } = await measureAccuracy(three, safe, suite);
  expect(early.positions + middle.positions + late.positions).toBe(suite.length);
  expect(early.mistakes + middle.mistakes + late.mistakes).toBe(all.mistakes);
  expect(Math.abs(all.rate - all.chance)).toBeLessThan(0.04);
  expect((await measureAccuracy(one, resolvePlayer('perfect'), suite.slice(0, 30))).all.mistakes).toBe(0);
});

test('workers answer with the weights they are sent, not with ones they kept', async () => {
  const model = untrainedModel();
  const other = { ...model, weights: model.weights.map((weight, index) => weight + Math.sin(index) / 4) };
  const actions = [];
  for (const each of [model, other, model, other, model, other]) {
    const { answers } = await measureAccuracy(one, modelPlayer(each, 0), suite.slice(0, 60));
    actions.push(answers.map((answer) => answer.action).join());
  }
  expect(actions[0]).not.toBe(actions[1]);
  expect(actions).toEqual(Array(3).fill(actions.slice(0, 2)).flat());
});

test("the time a move leaves out a player's first, which pays for its start", async () => {
  const moves = [{ milliseconds: 900, isFirst: true }, { milliseconds: 2 }, { milliseconds: 4 }];
  const choose = async () => moves.map((move) => ({ ...move, action: 0 }));
  expect((await judgeSuite(shippedSuite('standard', 'test').slice(0, 3), choose)).millisecondsPerMove).toBe(3);
});
