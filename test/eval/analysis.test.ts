import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatAnalysis } from '../../src/cli/analysis-display.ts';
import { bestValue } from '../../src/env/suite.ts';
import { shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { moverOf, nthMoveRequest } from '../../src/eval/players/move-request.ts';
import {
  analyze,
  createRandom,
  formatPosition,
  legalActions,
  loadModel,
  loadPlayer,
  parsePosition,
  play,
  predict,
  searchPlayer,
  solve,
} from '../../src/index.ts';
import { runCli, scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { mixedPositions } from '../support/samples.ts';

const [turns, resnet] = ['turns', 'resnet'].map((type) =>
  saveModel(untrainedModel('standard', type), join(scratch(), type)),
);
const critical = shippedSuite('standard', 'test')
  .slice(0, 12)
  .map(({ position }) => position);
const late = mixedPositions('standard', 40).filter(({ cells }) => cells.filter((piece) => piece >= 0).length > 6);
const positions = [...critical, ...late];
const even = () => ({ policy: new Array(32).fill(1), win: 0, draw: 1, loss: 0 });

test.each([
  ...['random', 'beginner', 'minimax:2', 'champion', 'mcts:40'].map((spec) => [spec, spec]),
  ...[0, 1, 60].flatMap((count) =>
    Object.entries({ turns, resnet }).map(([type, path]) => [`${type} at ${count}`, `net:${count}:${path}`]),
  ),
  ['a search of your own', searchPlayer(even, 30)],
])('%s: the choice is its move, proofs are true, and lines can be played', async (_name, spec) => {
  const player = typeof spec === 'string' ? await loadPlayer(spec) : spec;
  for (const [seed, position] of positions.entries()) {
    const { choice, line, actions } = await analyze(player, position, { seed });
    expect([choice, line[0]]).toEqual(
      new Array(2).fill((await moverOf(player)(nthMoveRequest(position, seed, 0))).action),
    );
    expect(actions.map(({ action }) => action)).toEqual(legalActions(position));
    expect(actions.reduce((sum, { prior }) => sum + prior, 0)).toBeCloseTo(1, 5);
    const { marks } = solve(position, { actions: true });
    for (const { action, exact, proof, line: expected } of actions) {
      expect([exact, proof]).toEqual([marks[action], expect.stringContaining(exact)]);
      expect(() => expected.reduce(play, position)).not.toThrow();
    }
  }
});

test.each(Object.entries({ turns, resnet }))(
  '%s: priors are the policy, and visits the search',
  async (_type, path) => {
    const early = parsePosition('.b5./2.../..e./.f8. 7');
    const { actions, chances } = await analyze(`net:50:${path}`, early);
    const { policy, ...own } = await predict(loadModel(path), early);
    expect([actions.map(({ prior }) => prior), chances]).toEqual([actions.map(({ action }) => policy[action]), own]);
    // The first simulation evaluates the root.
    expect(actions.reduce((sum, { visits }) => sum + visits, 0)).toBe(49);
  },
);

test('a long search proves its choice, and has the chances to match', async () => {
  for (const path of [turns, resnet]) {
    for (const position of [critical[2], critical[5]]) {
      const { choice, exact, actions, mistake } = await analyze(`net:20000:${path}`, position);
      const chances = { win: Number(exact === 'W'), draw: Number(exact === 'D'), loss: 0 };
      expect([actions.find(({ action }) => action === choice), mistake]).toMatchObject([
        { proof: exact, chances },
        null,
      ]);
    }
  }
});

test('a mistake comes with a better action, and with the wrong action that the player counted on', async () => {
  const oversights = [];
  for (const position of critical) {
    const { choice, mistake } = await analyze('mcts:30', position);
    const { marks, value } = solve(position, { actions: true });
    expect(mistake && marks[mistake.better]).toBe(marks[choice] === value ? null : value);
    oversights.push(
      ...[mistake?.afterChoice, mistake?.afterBetter].filter(Boolean).map((each) => ({ ...each, position })),
    );
  }
  expect(oversights.length).toBeGreaterThan(0);
  for (const { position, line, right } of oversights) {
    const { marks } = solve(line.slice(0, -1).reduce(play, position), { actions: true });
    expect(right).toEqual([...marks].flatMap((mark, action) => (mark === bestValue(marks) ? [action] : [])));
    expect(right).not.toContain(line.at(-1));
  }
});

test('the command agrees with `move`, and says in words what went wrong', async () => {
  const [spec, seed] = [`net:10:${turns}`, 5];
  const analyses = await Promise.all(critical.map((position) => analyze(spec, position, { seed })));
  const index = analyses.findIndex(({ mistake }) => mistake);
  const args = [spec, formatPosition(critical[index]), '--seed', String(seed)];
  const [moved, json, text] = await Promise.all(
    [['move'], ['analyze', '--json'], ['analyze']].map((command) => runCli([command[0], ...args, ...command.slice(1)])),
  );
  expect(JSON.parse(json.stdout)).toMatchObject({ ...analyses[index], choice: Number(moved.stdout.split('\t')[1]) });
  expect(text.stdout).toMatch(/Prior +Visits +Win +Draw +Loss +Proof +Exact.*That is a mistake.*had a prior of/s);
});

test('a line that stops too soon is shown with the position where it ends', async () => {
  const analyses = await Promise.all(critical.map((position) => analyze('mcts:1', position)));
  const index = analyses.findIndex(({ mistake }) => mistake && !mistake.afterChoice);
  const end = formatPosition(analyses[index].line.reduce(play, critical[index]));
  expect(formatAnalysis('it', critical[index], analyses[index]).join()).toContain(`too soon to show that, at "${end}"`);
});

test.each([
  [['safe', '0123/..../..../.... -'], 'game is over'],
  [['012./..../..../.... -', 'safe'], 'is a position; name a player first'],
])('analyze %j is refused', async (args, cause) => {
  const result = await runCli(['analyze', ...args]);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('a search over `predict` plays as the model does, also when it is asked many things at once', async () => {
  const model = loadModel(resnet);
  const [mine, builtIn] = [
    searchPlayer((position) => predict(model, position), 20),
    await loadPlayer(`net:20:${resnet}`),
  ];
  const moves = (player) => Promise.all(critical.map((position) => player.act(position, createRandom(1))));
  expect(await moves(mine)).toEqual(await moves(builtIn));
});

test('a policy that is 0 on every action still gives a legal one', async () => {
  const player = searchPlayer(() => ({ ...even(), policy: new Float32Array(32) }), 10);
  expect(legalActions(critical[0])).toContain(await player.act(critical[0]));
});

test.each([
  [() => undefined, 'no policy of 32 numbers'],
  [() => ({ ...even(), policy: new Array(32).fill(-1) }), 'the probability -1'],
  [() => ({ ...even(), win: Number.NaN }), 'not chances that sum to 1'],
])('a faulty evaluator is told its fault, and the position', async (evaluate, cause) => {
  await expect(searchPlayer(evaluate).act(critical[0])).rejects.toThrow(new RegExp(`${cause}.* in position "`));
});

test.each(['random', 'mcts:20', 'minimax:2', 'perfect'])('%s acts without a generator', async (spec) => {
  const position = parsePosition('.d../2.89/...4/3... 6');
  expect(legalActions(position)).toContain(await (await loadPlayer(spec)).act(position));
});
