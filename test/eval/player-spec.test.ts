import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { parsePosition } from '../../src/env/notation.ts';
import { parseEntrant, spread } from '../../src/eval/players/entries.ts';
import { loadPlayer } from '../../src/eval/players/library-players.ts';
import { resolvePlayer, resolvePlayers } from '../../src/eval/players/player-spec.ts';
import { LEVELS } from '../../src/play/levels.ts';
import { scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';

function savedModel(rules) {
  const folder = join(scratch(), 'a:b c');
  saveModel(untrainedModel(rules), folder);
  return `net:3:${folder}`;
}

test.each([
  ['minmax:4', /unknown player "minmax:4"\. Did you mean "minimax"\?/],
  ['', /unknown player/],
  ['tactican', /Did you mean "tactician"\?/],
  ['no/such/run', /no checkpoint or export at no\/such\/run/],
  ['minimax', /depth must be a whole number, as in "minimax:4"/],
  ['minimax:0', /from 1 to/],
  ['mcts:1.5', /whole number/],
  ['mcts:99999999999', /from 1 to/],
  ['net:-1', /from 0 to/],
  ['net:checkpoints/default', /as in "net:200:PATH"/],
  ['net:1:', /path is empty/],
  ['net:1:no/such/run', /no\/such\/run/],
  ['safe:2', /takes no setting/],
  ['cmd: ', /name a program/],
])('%j is refused with its cause', (spec, message) => {
  expect(() => resolvePlayer(spec)).toThrow(message);
  expect(() => resolvePlayer(spec)).toThrow(InputError);
});

test('a command keeps its case and colons, and the kind may be in any case', () => {
  expect(resolvePlayer('CMD:Agent --at a:b')).toMatchObject({ kind: 'cmd', command: 'Agent --at a:b' });
});

test("a model's rules apply unless others are asked for, which is refused", () => {
  const [standard, advanced] = [savedModel('standard'), savedModel('advanced')];
  expect(resolvePlayers(['safe', advanced]).map((player) => player.rules)).toEqual(['advanced', 'advanced']);
  expect(() => resolvePlayer(advanced, { rules: 'standard' })).toThrow(/advanced rules and cannot play under the st/);
  expect(() => resolvePlayers([standard, advanced])).toThrow(/advanced rules and cannot meet net:3:.*\(standard\)/);
});

test("a level's name and a model's path are players, also for loadPlayer", async () => {
  for (const { id, spec } of LEVELS) expect(resolvePlayer(id.toUpperCase())).toMatchObject({ spec });
  const path = saveModel(untrainedModel('advanced'), scratch());
  expect(resolvePlayer(path)).toMatchObject({ rules: 'advanced', spec: { kind: 'net', simulations: 200 } });
  const player = await loadPlayer('beginner');
  expect(await player.act(parsePosition('135./..../..../.... 7'), Math.random)).toBe(19);
});

test('an "=" names an entry, unless it belongs to a command or a path', () => {
  const run = join(scratch(), 'width=32');
  const { info, weights } = untrainedModel();
  saveModel({ info: { ...info, run: { ...info.run, iteration: 1 } }, weights }, join(run, '1'));
  const read = (text) => Object.values(parseEntrant(text, 5));
  expect(read('safe=cmd:A=1 agent')).toEqual(['safe', 'cmd:A=1 agent']);
  expect(read('cmd:A=1 agent')).toEqual(['cmd:A=1 agent', 'cmd:A=1 agent']);
  expect(read(`${run}/best`)).toEqual([`${run}/best`, `net:5:${run}/best`]);
  expect(read(`my run=${run}`)).toEqual(['my run', `net:5:${run}`]);
  expect(() => read('=safe')).toThrow(/needs a name/);
});

test("a sample of a run's checkpoints has the first and the last", () => {
  expect(spread(4)([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])).toEqual([1, 4, 7, 10]);
  expect(spread(4)([3, 8])).toEqual([3, 8]);
});
