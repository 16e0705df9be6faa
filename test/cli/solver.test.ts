import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shareMemory } from '../../src/cli/solver-pool.ts';
import { piecesPlaced } from '../../src/env/position.ts';
import { parseRecord, positionsOf } from '../../src/env/record.ts';
import { bestValue, formatSuiteLine, isCritical } from '../../src/env/suite.ts';
import { solve } from '../../src/eval/solving.ts';
import { packagePath } from '../../src/node/package.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';

const suiteLines = (rules, count) =>
  readFileSync(packagePath('data', `validation-${rules}.tsv`), 'utf8')
    .replace(/^#.*\n/, '')
    .split(/(?<=\n)/)
    .slice(0, count);
const WIN_AT_ONCE = '135./..../..../.... 7';

test('solve --actions gives back a suite, in order, from several workers', async () => {
  const file = join(scratch(), 'suite.tsv');
  const text = suiteLines('advanced', 60).join('');
  writeFileSync(file, `\ufeff${text.toUpperCase().replaceAll('\n', '\r\n\r\n')}`);
  const args = ['solve', '--actions', '--rules', 'advanced', '--workers', '3', '--file', file];
  expect(await runCli(args)).toMatchObject({ code: 0, stdout: text });
});

test('solve answers each line of a stream as it comes, and earlier answers stand after a bad line', async () => {
  const [first, second] = suiteLines('standard', 2);
  const answer = (line) => line.replace(/\t(.*)/, (_, marks) => `\t${bestValue(marks)}`);
  const run = startCli(['solve']);
  run.child.stdin.write(first);
  await run.seen(/\t[WDL]\n/);
  run.child.stdin.write(`${second}11../..../..../.... -\n${first}`);
  const { code, stdout, stderr } = await run.done;
  expect({ code, stdout }).toEqual({ code: 2, stdout: answer(first) + answer(second) });
  expect(stderr).toMatch(/line 3.*piece 1 appears twice/);
});

test('solve gives a best line with its distance, and "?" where a bounded look proves nothing', async () => {
  const { stdout } = await runCli(['solve', '--line', '--depth', '3'], { input: `${WIN_AT_ONCE}\n${'.'.repeat(16)}` });
  expect(stdout).toBe(`${WIN_AT_ONCE}\tW\t1\td1\n..../..../..../.... -\t?\t?\t?\n`);
});

test('solve --find names the first action that will do, or none', async () => {
  const empty = '..../..../..../.... -';
  expect((await runCli(['solve', empty, '--find', 'draw'])).stdout).toBe(`${empty}\t0\n`);
  const { stdout } = await runCli(['solve', '--find', 'win'], { input: `${empty}\n${WIN_AT_ONCE}\n` });
  expect(stdout).toBe(`${empty}\t-\n${WIN_AT_ONCE}\td1\n`);
});

test.each([
  [['solve', '1357/..../..../.... -'], /game is over.*all tall/],
  [['solve', '--file', 'missing.tsv'], /missing.tsv: no such file/],
  [['solve', WIN_AT_ONCE, '--depth', '0'], /--depth must be/],
  [['solve', WIN_AT_ONCE, '--memory', '10'], /--memory must be/],
  [['solve', WIN_AT_ONCE, '--find', 'win', '--actions'], /find and actions/],
  [['book', '--out', '.'], /folder/],
])('%j is refused with the cause', async (args, complaint) => {
  const { code, stdout, stderr } = await runCli(args, { cwd: scratch() });
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(complaint);
});

test('more workers share the same memory, and those that do not fit are left out', () => {
  for (const wanted of [1, 2, 8, 64]) {
    const { workers, memoryMb } = shareMemory(512, wanted);
    expect(workers).toBe(Math.min(wanted, 16));
    expect(memoryMb).toBeGreaterThan(0);
    expect(workers * memoryMb).toBeLessThan(512 - 128);
  }
});

test('suite prints the start of a shipped suite from its seed', async () => {
  const { stdout } = await runCli(['suite', '--seed', '1', '--per-phase', '5']);
  expect(stdout).toBe(['# rules: standard\n', ...suiteLines('standard', 15)].join(''));
});

test('suite takes the critical positions of saved games, once each', async () => {
  const file = join(scratch(), 'games.txt');
  const game = 'v1 standard .d../2.89/...4/3... 6 | a1 c a3 5 b2 7 c1 0 d1 e b3 b c3 a b4 f d4 1 c4';
  writeFileSync(file, `\ufeff${game}\r\n\r\n${game.toUpperCase()}\r\n`);
  const { stdout } = await runCli(['suite', '--records', file, '--max-pieces', '9']);
  const solved = positionsOf(parseRecord(game))
    .filter((position) => piecesPlaced(position) <= 9)
    .map((position) => ({ position, marks: solve(position, { actions: true }).marks }));
  expect(stdout.replace('# rules: standard\n', '')).toBe(
    solved
      .filter(isCritical)
      .map((line) => `${formatSuiteLine(line)}\n`)
      .join(''),
  );
  expect(stdout).toMatch(/^# rules: standard\n\.d\.\./);
  const refused = await runCli(['suite', '--records', file, '--rules', 'advanced']);
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/games.txt:1: this game has the standard rules/),
  });
});
