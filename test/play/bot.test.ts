import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { actionName, parsePosition } from '../../src/env/notation.ts';
import { parseRecord } from '../../src/env/record.ts';
import { loadBot } from '../../src/eval/players/bot.ts';
import { ROOT, scratch, startProgram } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';

const WIN_ON_D1 = parsePosition('012./fe39/..../.... 4');

async function openBot(...args) {
  const bot = await loadBot(...args);
  onTestFinished(() => bot.close());
  return bot;
}

test("Node's bot plays every level, gives hints and reviews a game", async () => {
  const bot = await openBot(saveModel(untrainedModel(), scratch()));
  expect(bot.levels).toHaveLength(5);
  for (const level of bot.levels) expect(actionName(await bot.move(WIN_ON_D1, { level }))).toBe('d1');
  const hints = await bot.hints(parsePosition('.7b./418a/9.32/.6f. d'));
  expect(hints.map(({ value }) => value).join('')).toBe('WDLLL');
  const mistakes = await bot.review({
    ...parseRecord('v1 standard .7b./418a/9.32/.6f. d | d1 5 a1'),
    names: ['Ann', 'Bob'],
  });
  expect(mistakes).toMatchObject([
    {
      index: 0,
      seat: 0,
      value: 'L',
      right: [16],
      why: expect.stringContaining('Ann runs out'),
      better: { action: 16 },
    },
  ]);
});

test('a long search leaves the main thread free, can be cancelled, and the bot plays on', async () => {
  const bot = await openBot(untrainedModel(), { simulations: 200_000 });
  await bot.move(WIN_ON_D1);
  const stop = new AbortController();
  const slow = bot.move(parsePosition('.b5./..../..../.... 7'), { signal: stop.signal });
  const waiting = bot.move(WIN_ON_D1);
  setTimeout(() => stop.abort(), 20);
  await expect(slow).rejects.toMatchObject({ name: 'AbortError' });
  expect(actionName(await waiting)).toBe('d1');
  bot.close();
  await expect(bot.move(WIN_ON_D1)).rejects.toThrow('closed');
});

test('a bot that is left open does not keep its program alive', async () => {
  const url = (name) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', name)).href);
  const script = `Promise.all([import(${url('eval/players/bot.js')}), import(${url('env/position.js')})]).then(
    async ([{ loadBot }, { emptyPosition }]) => console.log(await (await loadBot()).move(emptyPosition(), { level: 'careful' })))`;
  const result = await startProgram([process.execPath, '-e', script], { input: '' }).done;
  expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/\d/) });
});

test('the bot names the cause of bad input', async () => {
  await expect(loadBot(join(scratch(), 'nowhere'))).rejects.toThrow('no such folder');
  await expect(loadBot(untrainedModel(), { level: 'boss' })).rejects.toThrow('the levels are beginner');
  const bot = await openBot(untrainedModel('advanced'));
  await expect(bot.hints(WIN_ON_D1)).rejects.toThrow('advanced rules');
  await expect(bot.review({ start: { ...WIN_ON_D1, rules: 'advanced' }, actions: [7] })).rejects.toThrow('move 1');
});
