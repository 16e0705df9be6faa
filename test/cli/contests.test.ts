import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatRecord, parseRecord, resultOf } from '../../src/env/record.ts';
import { arena } from '../../src/eval/library.ts';
import { readCsv } from '../../src/node/csv.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';

const cwd = scratch();
const run = (...args) => runCli(args.includes('--workers') ? args : [...args, '--workers', '1'], { cwd });
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const write = (name, text) => writeFileSync(join(cwd, name), text);
const linesIn = (name) => read(name).split('\n').slice(0, -1);
const recordsIn = (name) => linesIn(name).map((line) => parseRecord(line));

// Takes the first legal action, but at the answer that LAST or its first argument counts, does as its second says.
write(
  'agent.cjs',
  `const [last = process.env.LAST, fault = process.env.FAULT] = process.argv.slice(2);
  let asked = 0;
  require('readline').createInterface(process.stdin).on('line', (line) => {
    const board = line.replaceAll('/', '');
    const gift = [...'0123456789abcdef'].findIndex((piece) => !board.includes(piece));
    if (++asked !== Number(last)) console.log(String(line.endsWith('-') ? gift : 16 + board.indexOf('.')));
    else if (fault === 'illegal') console.log('99');
    else if (fault !== 'hang') process.exit(3);
  });`,
);
const agent = (...args) => `cmd:"${process.execPath}" agent.cjs ${args.join(' ')}`;

describe('arena', () => {
  const match = ['arena', agent(), 'random', '--games', '20', '--workers', '1'];

  test('a crash keeps the games and their score, and a resume gives the file of an unbroken match', async () => {
    const whole = await run(...match, '--records', 'whole.txt');
    const crash = await runCli([...match, '--records', 'part.txt'], { cwd, env: { LAST: '60' } });
    const saved = linesIn('part.txt');
    expect(saved.length).toBeGreaterThan(2);
    expect(saved).toEqual(linesIn('whole.txt').slice(0, saved.length));
    expect(crash).toMatchObject({ code: 1, stdout: '' });
    expect(crash.stderr).toMatch(
      new RegExp(`Score .*Stopped after ${saved.length} of 20 games.*--resume.*code 3`, 's'),
    );

    write('part.txt', `\uFEFF${saved.join('\r\n\r\n')}\r\n${linesIn('whole.txt')[saved.length].slice(0, 55)}`);
    expect((await run(...match, '--records', 'part.txt', '--resume')).stdout).toBe(whole.stdout);
    expect(read('part.txt')).toBe(read('whole.txt'));
  });

  test("it writes the library's games as plain lines, and starts afresh without losing a stopped match", async () => {
    const lines = (await arena('safe', 'random', { games: 6, workers: 1 })).records.map(formatRecord);
    write('again.txt', `${lines[0]}\n`);
    const { stderr } = await run('arena', 'safe', 'random', '--games', '6', '--records', 'again.txt');
    expect([linesIn('again.txt'), linesIn('again.txt.old')]).toEqual([lines, [lines[0]]]);
    expect(stderr).toMatch(/starting afresh, as --resume was not given/);
  });

  test('a resume leaves notes and comments where they were typed', async () => {
    const [a, b, c] = (await arena('safe', 'random', { games: 3, workers: 1 })).records.map(formatRecord);
    const typed = `My match\n${a}\tlost on time\n# about the second\n${b} # no line end`;
    write('noted.txt', typed);
    await run('arena', 'safe', 'random', '--games=3', '--records=noted.txt', '--resume');
    expect(read('noted.txt')).toBe(`${typed}\n${c}\n`);
  });

  test('a resume takes a file past the 64 MB of other text', async () => {
    const [a, b] = (await arena('safe', 'random', { games: 2, workers: 1 })).records.map(formatRecord);
    const long = `${a}\n${`# ${'x'.repeat(60_000)}\n`.repeat(1150)}`;
    write('long.txt', long);
    await run('arena', 'safe', 'random', '--games=2', '--records=long.txt', '--resume');
    expect(read('long.txt') === `${long}${b}\n`).toBe(true);
  });

  test('--forfeits goes on after a time-out, and records it', async () => {
    const flags = ['--games=4', '--forfeits', '--move-time=0.5', '--records=slow.txt', '--json'];
    const { code, stdout } = await run('arena', `slow=${agent(2, 'hang')}`, 'random', ...flags, '--games=1');
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { a: 'slow', losses: 1, forfeits: { a: 1, b: 0 } }]);
    expect(recordsIn('slow.txt')).toMatchObject([
      { names: ['slow', 'random'], forfeit: { seat: 0, cause: expect.stringMatching(/^time-out: /) } },
    ]);
  });

  test('--sprt stops after the same games with any workers, and a resume adds none', async () => {
    const args = ['arena', 'beginner', 'tactician', '--sprt', '--json', '--records=sprt.txt'];
    const { stdout } = await run(...args);
    expect(JSON.parse(stdout)).toMatchObject({ games: linesIn('sprt.txt').length, sprt: { stronger: 'b' } });
    expect(linesIn('sprt.txt').length).toBeLessThan(200);
    expect((await run(...args, '--workers', '2')).stdout).toBe(stdout);
    expect((await run(...args, '--resume')).stdout).toBe(stdout);
  });

  test.each([
    [['random', 'safe'], /"random" does not play as it did/],
    [['safe', 'random', '--seed=2'], /kept\.txt:1: this game does not begin as --seed and --opening say/],
    [['safe', 'random', '--games=2'], /resume with --games 4 or more/],
  ])('resuming as %j is refused, and the file stays', async (args, message) => {
    const { records } = await arena('safe', 'random', { games: 4, workers: 1 });
    const text = records.map((record) => `${formatRecord(record)}\n`).join('');
    write('kept.txt', text);
    const refusal = await run('arena', ...args, '--records=kept.txt', '--resume');
    expect(refusal).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(read('kept.txt')).toBe(text);
  });
});

describe('tournament', () => {
  test('every pair plays each opening from both seats, faults are forfeits, and all outputs agree', async () => {
    const entries = [`+1 "a"|b=${agent(25)}`, `cheat=${agent(30, 'illegal')}`, 'tactician'];
    const { code, stdout } = await run(
      'tournament',
      ...entries,
      '--games=6',
      '--json',
      '--records=t.txt',
      '--csv=t.csv',
    );
    const { standings, anchor } = JSON.parse(stdout);
    const records = recordsIn('t.txt');
    expect([code, anchor, standings[0].name]).toEqual([0, 'the mean of all entries', 'tactician']);
    const openings = records.map(({ actions }) => actions.slice(0, 4).join());
    expect(new Set(openings).size).toBe(3);
    expect(new Set(records.map(({ names }, index) => `${names} ${openings[index]}`)).size).toBe(18);
    for (const { name, games, score, forfeits, elo, eloInterval } of standings) {
      const own = records.filter(({ names }) => names.includes(name));
      const points = own.map((game) => (resultOf(game) === 'draw' ? 0.5 : game.names[resultOf(game)] === name));
      expect([games, score]).toEqual([12, expect.closeTo(points.reduce((a, b) => a + b, 0) / 12)]);
      expect(forfeits).toBe(own.filter(({ names, forfeit }) => names[forfeit?.seat] === name).length);
      expect(eloInterval[0] < elo && elo < eloInterval[1]).toBe(true);
    }
    const causes = new Set(records.flatMap(({ forfeit }) => forfeit?.cause.split(':')[0] ?? []));
    expect(causes).toEqual(new Set(['crash', 'illegal answer']));
    expect(readCsv(join(cwd, 't.csv')).map(({ name }) => name)).toEqual(standings.map(({ name }) => name));
    expect(read('t.csv')).toContain(`"'+1 ""a""|b"`);
  });

  test('killed and resumed with other workers, it gives the same file and standings', async () => {
    const args = ['tournament', 'random', 'safe', agent(), '--games=8', '--anchor=safe'];
    const whole = await run(...args, '--records=all.txt');
    expect(whole.stdout).toMatch(/anchor, at Elo 0, is safe\n.*\n1 safe +\+0 .*Cross-table.*\n1 safe +- +\d/s);
    const env = { LAST: '40', FAULT: 'hang' };
    const stopped = startCli([...args, '--records=cut.txt', '--workers=1', '--move-time=600'], { cwd, env });
    await expect
      .poll(() => existsSync(join(cwd, 'cut.txt')) && linesIn('cut.txt').length > 2, { timeout: 60_000 })
      .toBe(true);
    stopped.child.kill('SIGKILL');
    await stopped.done;
    expect((await run(...args, '--records=cut.txt', '--resume', '--workers', '2')).stdout).toBe(whole.stdout);
    expect(read('cut.txt')).toBe(read('all.txt'));
  });

  test.each([
    [['safe'], /needs two entries/],
    [['safe', 'safe'], /two entries are called "safe"/],
    [['safe', 'random', '--resume'], /--resume needs --records/],
    [['safe', 'random', '--anchor=best'], /--anchor "best" is no entry's name/],
    [['safe', 'cmd:./no-such-agent', '--records=mine.txt'], /could not start/],
    [['safe', 'random', '--records=mine.txt', '--resume'], /mine\.txt:1: this game is unfinished/],
  ])('%j is bad input, and touches no file', async (args, message) => {
    write('mine.txt', 'v1 standard ..../..../..../.... - | 7 b2');
    expect(await run('tournament', ...args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(read('mine.txt')).toBe('v1 standard ..../..../..../.... - | 7 b2');
  });
});
