import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isOver } from '../../src/env/position.ts';
import { parseRecord, positionsOf } from '../../src/env/record.ts';
import { formatSuiteLine, isMistake } from '../../src/env/suite.ts';
import { shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { readCsv } from '../../src/node/csv.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';

const folder = scratch();
const run = (...args) => runCli([...args, '--workers', '1'], { cwd: folder });
const linesOf = (text) => text.trimEnd().split('\n');

const suite = shippedSuite('standard', 'test').slice(0, 60);
writeFileSync(join(folder, 'suite.tsv'), suite.map(formatSuiteLine).join('\r\n'));
writeFileSync(join(folder, 'one.tsv'), `${formatSuiteLine(suite[0])}\n`);
writeFileSync(join(folder, 'bad.tsv'), `${formatSuiteLine(suite[0])}\n\n..../..../..../.... -\tDD\n`);

describe('arena', () => {
  test('--json gives the tally, and --records whole games under their rules', async () => {
    const { stdout } = await run(
      'arena',
      'safe',
      'random',
      '--games=10',
      '--rules=advanced',
      '--json',
      '--records=a/b',
    );
    const match = JSON.parse(stdout);
    expect(match.wins + match.draws + match.losses).toBe(10);
    expect(match).toMatchObject({ score: (match.wins + match.draws / 2) / 10, distinctGames: 10 });
    expect(match.interval).toEqual([expect.any(Number), expect.any(Number)]);
    const ends = linesOf(readFileSync(join(folder, 'a/b'), 'utf8')).map((line) =>
      positionsOf(parseRecord(line)).at(-1),
    );
    expect(ends.map((end) => [end.rules, isOver(end)])).toEqual(Array(10).fill(['advanced', true]));
  });

  test('the text gives score and Elo with their intervals', async () => {
    const { stdout } = await run('arena', 'random', 'safe', '--games', '40');
    expect(stdout).toMatch(/Score +0\.\d+ \(95% interval 0\.\d+ to 0\.\d+\)\nElo +-\w+ \(95% interval -\w+ to -\d+\)/);
  });
});

test('review names the first losing action, also one that went unpunished', async () => {
  writeFileSync(join(folder, 'games.txt'), '1 a1 3 b1 5 c1 7 a4 9 d1\n\n1 a1\n');
  const [lost, open] = linesOf((await run('review', 'games.txt')).stdout);
  expect(lost).toMatch(/^Game 1: won by the second player\. Turn 4: the second player gave 7 .*threw away the draw/);
  expect(lost).toMatch(/In "135.\/....\/....\/.... -", right was 8 or a or c or e\.$/);
  expect(open).toBe('Game 2: unfinished. No losing action.');
});

describe('move', () => {
  test('answers each line as it comes, until a bad one', async () => {
    const { child, seen, done } = startCli(['move', 'safe']);
    child.stdin.write('135. .... .... .... 7\tnote\n');
    await seen(/\t19\n/);
    child.stdin.write('\n1357/..../..../....\n');
    expect(await done).toMatchObject({
      code: 2,
      stdout: '135./..../..../.... 7\t19\n',
      stderr: expect.stringMatching(/standard input, line 3: the game is over/),
    });
  });

  test('takes the very actions that accuracy counts and lists', async () => {
    const moves = linesOf((await run('move', 'safe', '--file', 'suite.tsv', '--seed', '3')).stdout);
    const missed = moves
      .map((line, index) => [suite[index], Number(line.split('\t')[1])])
      .filter(([solved, action]) => isMistake(solved, action))
      .map(([solved, action]) => `${formatSuiteLine(solved)}\t${action}`);
    const listed = await run('accuracy', 'safe', '--suite', 'suite.tsv', '--seed', '3', '--missed');
    expect(linesOf(listed.stdout)).toEqual(['# rules: standard', ...missed]);
    expect(listed.stderr).toMatch(
      new RegExp(`^all +60 +${missed.length} +[\\d.]+% +[\\d.]+% to [\\d.]+% +[\\d.]+%`, 'm'),
    );
    expect(listed.stderr).not.toContain('warning');
  });
});

describe('accuracy', () => {
  test('needs nothing but a player', async () => {
    const result = JSON.parse((await run('accuracy', 'random', '--json')).stdout);
    for (const phase of ['early', 'middle', 'late']) {
      expect(result[phase].mistakes).toBeGreaterThan(result[phase].positions * result[phase].chance);
    }
  });

  test('a suite names its rules, and is judged and solved under them', async () => {
    const { stdout } = await run('accuracy', 'safe', '--rules=advanced', '--positions=12', '--missed');
    expect(stdout).toMatch(/^# rules: advanced\n/);
    writeFileSync(join(folder, 'missed.tsv'), stdout);
    const judged = JSON.parse((await run('accuracy', 'perfect', '--suite=missed.tsv', '--json')).stdout);
    expect(judged).toMatchObject({ rules: 'advanced', all: { positions: linesOf(stdout).length - 1, mistakes: 0 } });
    const solved = await run('solve', '--actions', '--file=missed.tsv');
    expect(solved.stdout).toBe(stdout.replace(/^#.*\n|\t\d+$/gm, ''));
    const moved = await runCli(['move', 'safe', '--file=missed.tsv'], { cwd: folder });
    expect(moved).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('add --rules advanced') });
  });
});

describe('evaluate', () => {
  test('compares players on the same openings and positions', async () => {
    const players = ['safe', 'SAFE', 'minimax:4', '--against', 'random', '--against', 'safe'];
    const { stdout } = await run('evaluate', ...players, '--games=40', '--positions=300', '--csv=out.csv');
    expect(stdout).toMatch(
      /Percent mistakes minus those of safe \(paired 95% interval\)\n +early +middle +late +all\n/,
    );
    const [first, twin, stronger] = readCsv(join(folder, 'out.csv'));
    expect(first).toMatchObject({ player: 'safe', rules: 'standard', mistakes_all_difference: '' });
    expect(twin).toMatchObject({ mistakes_all_difference: '0', score_vs_safe_difference: '0' });
    expect(Number(stronger.mistakes_all_difference)).toBeCloseTo(stronger.mistakes_all - first.mistakes_all, 1);
    expect(Number(stronger.mistakes_all_difference_high)).toBeLessThan(0);
    expect(Number(stronger.score_vs_random_low)).toBeGreaterThan(0.5);
    expect(Number(stronger.ms_per_move)).toBeGreaterThan(0);
  });

  test('takes a run checkpoint by checkpoint, against the ladder', async () => {
    expect((await run('train', 'smoke', '--iterations', '3')).code).toBe(0);
    const sizes = ['--games=2', '--opening=16', '--positions=6', '--simulations=4', '--every=2'];
    const { stdout } = await run('evaluate', 'checkpoints/smoke', 'checkpoints/smoke/1', ...sizes, '--csv=run.csv');
    expect(stdout).toMatch(/random +safe +minimax:2 +minimax:4 +perfect\n/);
    expect(readCsv(join(folder, 'run.csv')).map((row) => [row.player, row.iteration])).toEqual([
      ['net:4:checkpoints/smoke/2', '2'],
      ['net:4:checkpoints/smoke/3', '3'],
      ['net:4:checkpoints/smoke/1', ''],
    ]);
  });
});

test.each([
  [['arena', 'safe', 'radnom'], /Did you mean "random"/],
  [['arena', 'safe', 'safe', '--games', '1e12'], /--games must be a whole number from 1 to/],
  [['arena', 'safe', 'safe', '--records', '.'], /cannot write \.: it is a folder/],
  [['move', 'safe', '11../..../..../.... -'], /piece 1 appears twice/],
  [['accuracy', 'safe', '--suite', 'bad.tsv'], /bad\.tsv:3: expected a tab and 32 marks/],
  [['evaluate', 'safe', 'no/such/run'], /no\/such\/run/],
  [['review', 'one.tsv'], /one\.tsv:1: .* is a position, not a game/],
])('%j is bad input', async (args, message) => {
  const { code, stdout, stderr } = await run(...args);
  expect({ code, stdout, lines: linesOf(stderr).length }).toEqual({ code: 2, stdout: '', lines: 1 });
  expect(stderr).toMatch(message);
});
