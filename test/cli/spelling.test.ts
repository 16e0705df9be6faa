import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';

const POSITION = '2.8./ad.c/b31./.... 4';
const MATCH = ['arena', 'random', 'random', '--games', '2'];

test.each([
  [[...MATCH, '--no-records'], /--records takes a value/],
  [[...MATCH, '--no-moveTime'], /--move-time takes a value/],
  [[...MATCH, '--records='], /--records is empty/],
  [[...MATCH, '--records', '-'], /names no file/],
  [[...MATCH, '--json=yes'], /write --json or --no-json/],
  [[...MATCH, '--games', '2.000'], /digits alone/],
  [['solve', POSITION, '--position', '..../..../..../.... -'], /give the position once/],
  [['train', 'smoke', '--no-resume'], /always resumes/],
  [['review', '-'], /write \/dev\/stdin/],
])('%j is refused with the cause, and writes nothing', async (words, cause) => {
  const cwd = scratch();
  expect(await runCli(words, { cwd })).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  [['solve', '--', POSITION.replace(' ', '\t')]],
  [['solve', '--position', POSITION, '--actions=false']],
  [['solve', ...POSITION.split(' '), '--actions', '--no-actions']],
])('%j solves the position with its piece in hand', async (words) => {
  expect(await runCli(words)).toMatchObject({ code: 0, stdout: `${POSITION}\tW\n` });
});

test('a review counts no title, comment or empty row as a game', async () => {
  const file = join(scratch(), 'games.csv');
  writeFileSync(file, `Our games\n,,,\n# Monday\n"v1 standard ${POSITION} | a4",,,\n,,,\n`);
  const { stdout } = await runCli(['review', file, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ game: 1, result: expect.any(String) });
});
