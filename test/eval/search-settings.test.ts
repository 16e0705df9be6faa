import { expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { parseEntrant } from '../../src/eval/players/entries.ts';
import { resolvePlayer } from '../../src/eval/players/player-spec.ts';
import { loadPlayer, searchPlayer } from '../../src/index.ts';
import { runCli, scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';

const [RESNET, RELATIONAL] = ['resnet', 'relational'].map((type) =>
  saveModel(untrainedModel('standard', type), scratch()),
);
const POSITIONS = Array.from({ length: 12 }, (_, seed) => safePosition('standard', 12 + (seed % 3), seed));
const even = () => ({ policy: new Array(32).fill(1), win: 0, draw: 1, loss: 0 });

async function movesOf(player) {
  const playing = typeof player === 'string' ? await loadPlayer(player) : player;
  const moves = [];
  for (const position of POSITIONS) moves.push(await playing.act(position, createRandom(1)));
  return moves;
}

test.each([
  ['exploration=9', `:${RESNET}`],
  ['backup=mean', `:${RESNET}`],
  ['pruneUnsafe=false,proofs=false', `:${RESNET}`],
  ['evaluations=2', ''],
  ['method=puct', ''],
  ['method=puct,exploration=3', `:${RELATIONAL}`],
])('%s changes what a player plays', async (settings, path) => {
  expect(await movesOf(`net:60,${settings}${path}`)).not.toEqual(await movesOf(`net:60${path}`));
});

test('a setting at its usual value changes nothing, however it is spelled', async () => {
  expect(await movesOf(`net:30, Exploration = 1.5 ,backup=BEST:${RESNET}`)).toEqual(await movesOf(`net:30:${RESNET}`));
  expect(parseEntrant('mine=net:30,method=puct', 200)).toEqual({ name: 'mine', spec: 'net:30,method=puct' });
  expect(parseEntrant('net:30,method=puct', 200).name).toBe('net:30,method=puct');
});

test.each([
  [`net:9,explorasion=4:${RESNET}`, /unknown setting "explorasion". Did you mean "exploration"/],
  ['net:9,exploration=4', /search by questions does not read "exploration"/],
  ['zero:9,method=puct,pruneUnsafe=false', /"pruneUnsafe" cannot be turned off/],
  ['zero:9,backup=mean', /does not read "backup"/],
  [`net:9,method=questions:${RESNET}`, /needs each action's chances/],
  [`net:0,exploration=4:${RESNET}`, /no effect with 0 simulations/],
  [`net:9,exploration=-1:${RESNET}`, /"exploration" must be a number from 0 to 100, not "-1"/],
  [`net:9,exploration=:${RESNET}`, /"exploration" must be a number/],
  [`net:9,proofs:${RESNET}`, /written as "exploration=4"/],
  [`net:9,proofs=true,proofs=false:${RESNET}`, /set twice/],
])('a setting that cannot work is refused (%#)', (spec, cause) => {
  expect(() => resolvePlayer(spec)).toThrow(cause);
});

test('the command exits with 2 for it', async () => {
  expect((await runCli(['move', 'net:9,exploration=4', '..../..../..../.... 1'])).code).toBe(2);
});

test("a control has its model's search and rules, and nothing of its weights", async () => {
  const control = await movesOf(`control:40:${RESNET}`);
  expect(control).toEqual(await movesOf(searchPlayer(even, 40)));
  expect(control).not.toEqual(await movesOf('mcts:40'));
  expect(await movesOf('control:40')).toEqual(await movesOf('mcts:40'));
  expect(await movesOf(`control:40:${RELATIONAL}`)).toEqual(await movesOf('mcts:40,method=questions'));
  expect(resolvePlayer(`control:5:${saveModel(untrainedModel('advanced'), scratch())}`).rules).toBe('advanced');
});

test("PUCT, written as a user's rule of selection, plays as the built-in one", async () => {
  function select({ visits, value, edges }) {
    const score = (edge) => (edge.value ?? value) + (1.5 * Math.sqrt(visits + 1) * edge.prior) / (1 + edge.visits);
    return edges.reduce((best, edge) => (score(edge) > score(best) ? edge : best));
  }
  const own = await movesOf(searchPlayer(even, 25, { select, proofs: false }));
  expect(own).toEqual(await movesOf(searchPlayer(even, 25, { proofs: false })));
  expect(own).not.toEqual(
    await movesOf(searchPlayer(even, 25, { select: ({ edges }) => edges.at(-1), proofs: false })),
  );
});

test("a user's rule of backup gives the nodes their values", async () => {
  const seen = new Set();
  const select = ({ edges }) => {
    for (const { value } of edges) seen.add(Math.abs(value));
    return edges.reduce((best, edge) => (edge.visits < best.visits ? edge : best));
  };
  await searchPlayer(even, 60, { select, backUp: () => 0.25 }).act(POSITIONS[0]);
  expect(seen).toContain(0.25);
});

test.each([
  [{ select: () => 3 }, /must return one of the node's edges/],
  [{ backUp: () => undefined }, /must return a number/],
  [{ method: 'questions' }, /no `actions` of 96 numbers/],
  [{ exploraton: 2 }, /unknown setting/],
  [{ select: ({ edges }) => edges[0], exploration: 2 }, /no effect beside/],
])('searchPlayer refuses %o', async (options, cause) => {
  await expect(async () => searchPlayer(even, 9, options).act(POSITIONS[0])).rejects.toThrow(cause);
});
