import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OutputFile } from '../../src/node/output-file.ts';
import { BEFORE_DATA } from '../../src/report/page.generated.ts';
import { FILE_KINDS } from '../../src/store/kinds.ts';
import { CLI, ROOT, runCli, scratch, startCli, startProgram } from '../support/cli.ts';

const GAME = 'v1 standard ..../..../..../.... - | 1 a1 3 b1 5 c1 7 d1\n';
const SWEEP = join(ROOT, 'test/fixtures/release-0.1.0/sweep');
const LOGS = join(SWEEP, 'results/logs');
const TOURNAMENT = ['tournament', 'random', 'safe', '--games=2', '--workers=1'];

function folderWith(files) {
  const cwd = scratch();
  for (const [name, data] of Object.entries(files)) writeFileSync(join(cwd, name), data);
  return { cwd, at: (name) => join(cwd, name), read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

const refusal = (cause) => ({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });

test('each kind knows its own files, and no others', async () => {
  const stored = (...path) => readFileSync(join(ROOT, ...path));
  const swept = (name) => readFileSync(join(SWEEP, 'results', name));
  const files = [
    ['games', stored('test/fixtures/records-v1.1.txt')],
    ['games', Buffer.from('\ufeffMy games\r\n# won\r\n1. 7 B2 2. C A1\r\n', 'utf16le')],
    ['games', 'v1.1 standard ..../..'],
    ['standings', 'sep=;\n"Name";"Player";"Elo";"Anchor"\n'],
    ['scorecards', stored('data/baselines-standard.csv')],
    ['report', BEFORE_DATA],
    ['dataset', stored('test/fixtures/dataset-v1.npz')],
    [
      '',
      stored('test/fixtures/dataset-v1.npz')
        .toString('latin1')
        .replace(/\{"format.*/, ''),
    ],
    ['book', stored('data/book-standard.bin')],
    ['journal', stored('test/fixtures/journal-v1.txt')],
    ['ranking', swept('ranking.txt')],
    ['variants', swept('results.csv')],
    ['trials', swept('trials.csv')],
    ['winner', swept('winner.yaml')],
    ...[swept('logs/network.width=32-seed1/metrics.csv'), stored('src/web/play/index.html')].map((data) => ['', data]),
    ...['import sys\nprint(7)\n', '# to do\n', '1\n2\n', '{"a": 1}', '0.../..../..../.... -'].map((text) => ['', text]),
  ];
  for (const [own, data] of files) {
    const { at } = folderWith({ file: data });
    const accepted = [];
    for (const [name, kind] of Object.entries(FILE_KINDS)) {
      const output = await OutputFile.claim(at('file'), kind).catch(() => undefined);
      output?.release();
      if (output) accepted.push(name);
    }
    expect(accepted.join()).toBe(own);
  }
});

test.each([
  ['agent.py', [...TOURNAMENT, '--records=agent.py']],
  ['mine.csv', [...TOURNAMENT, '--csv=mine.csv']],
  ['mine.csv', ['evaluate', 'random', '--csv=mine.csv']],
  ['index.html', ['report', LOGS, '--out=index.html']],
  ['mine.npz', ['dataset', '--solved=1', '--out=mine.npz']],
  ['mine.bin', ['book', '--out=mine.bin']],
  ['results.csv', ['sweep', join(SWEEP, 'widths.yaml'), '--out=.']],
])('%s, of another kind, is left alone by %j', async (name, args) => {
  const { cwd, read } = folderWith({ [name]: 'import sys\n' });
  expect(await runCli(args, { cwd })).toMatchObject(refusal(`${name}: it holds something other than`));
  expect([readdirSync(cwd), read(name)]).toEqual([[name], 'import sys\n']);
});

test('replaced games are kept under a free name, standings are replaced, and a link stays a link', async () => {
  const { cwd, at, read } = folderWith({ games: GAME, 'games.old': 'older', 'a.csv': 'name,player,elo,anchor\n' });
  symlinkSync('games', at('link'));
  const { code, stderr } = await runCli([...TOURNAMENT, '--records=link', '--csv=a.csv'], { cwd });
  expect([code, stderr]).toEqual([0, expect.stringMatching(/now in .*games\.old-2/)]);
  expect([read('games.old'), read('games.old-2'), lstatSync(at('link')).isSymbolicLink()]).toEqual([
    'older',
    GAME,
    true,
  ]);
  expect([read('games').match(/^v1\.1/gm).length, read('a.csv')]).toEqual([2, expect.stringContaining('\nsafe,')]);
});

test('two outputs of a command cannot be one file, even one that is not there yet', async () => {
  const { cwd, at } = folderWith({});
  symlinkSync('games', at('link'));
  const result = await runCli([...TOURNAMENT, '--records=games', '--csv=link'], { cwd });
  expect([result, readdirSync(cwd)]).toMatchObject([refusal('another output of this command'), ['link']]);
});

test.skipIf(process.platform === 'win32')('/dev/stdout may be a file, but that file is no other output', async () => {
  const { cwd, read } = folderWith({});
  const run = (redirect, ...flags) =>
    startProgram(['sh', '-c', `"$@" ${redirect}`, 'sh', ...CLI, ...TOURNAMENT, ...flags], { cwd }).done;
  expect(await run('> all', '--records=/dev/stdout', '--csv=/dev/stdout')).toMatchObject({ code: 0 });
  const all = read('all');
  expect(all).toMatch(/^(v1\.1 [^\n]*\n){2}.*Elo.*\nname,player,[^\n]*\nsafe,/s);
  expect([await run('>> all', '--records=all'), read('all')]).toMatchObject([refusal('standard output goes'), all]);
});

test.skipIf(process.platform === 'win32')('a pipe is not replaced by a file', async () => {
  const { cwd, at } = folderWith({});
  await startProgram(['mkfifo', at('pipe.html')]).done;
  expect(await runCli(['report', LOGS, '--out=pipe.html'], { cwd })).toMatchObject(refusal('it is a pipe or a device'));
  expect(lstatSync(at('pipe.html')).isFIFO()).toBe(true);
});

test('the games of a running command are refused by any name, and are free once it is killed', async () => {
  const { cwd, at, read } = folderWith({});
  const first = startCli(['arena', 'mcts:2000', 'random', '--games=100000', '--workers=1', '--records=games'], { cwd });
  onTestFinished(() => first.child.kill('SIGKILL'));
  await expect.poll(() => read('games'), { timeout: 60_000 }).toContain('\n');
  symlinkSync('games', at('soft'));
  linkSync(at('games'), at('hard'));
  for (const name of ['games', 'soft', 'hard']) {
    await expect(OutputFile.claim(at(name))).rejects.toThrow('another running command writes it');
  }
  first.child.kill('SIGKILL');
  await first.done;
  (await OutputFile.claim(at('hard'), FILE_KINDS.games)).release();
});

test.each([
  ['data.npz', ['dataset', '--solved=1', '--out=data.npz']],
  ['model.onnx', ['export', '--format=onnx', '--out=.']],
  ['proof-standard.journal', ['prove']],
])('while another writes %s, %j is refused', async (name, args) => {
  const { cwd, at } = folderWith({});
  const output = await OutputFile.claim(at(name));
  onTestFinished(() => output.release());
  expect([await runCli(args, { cwd }), readdirSync(cwd)]).toMatchObject([refusal('another running command'), []]);
});

test('a review writes its page though its reader has left', async () => {
  const { cwd, read } = folderWith({ games: GAME.repeat(3) });
  const { child, done } = startCli(['review', 'games', '--html', 'page.html', '--opening=6', '--workers=1'], { cwd });
  child.stdout.destroy();
  expect([(await done).code, read('page.html')]).toEqual([0, expect.stringContaining('3 games in games')]);
});

test.skipIf(process.platform === 'win32')('a page is replaced whole or not at all, and keeps its mode', async () => {
  const earlier = '<svg class="quarto-diagram"></svg>';
  const { cwd, at, read } = folderWith({ 'a.svg': earlier });
  chmodSync(at('a.svg'), 0o600);
  const command = [...CLI, 'diagram', '.d../2.89/...4/3... 6', '--out=a.svg'];
  const cut = await startProgram(['sh', '-c', 'trap "" XFSZ; ulimit -f 1; exec "$@"', 'sh', ...command], { cwd }).done;
  expect([cut.code, read('a.svg'), readdirSync(cwd)]).toEqual([1, earlier, ['a.svg']]);
  await startProgram(command, { cwd }).done;
  expect([read('a.svg').length > 1024, lstatSync(at('a.svg')).mode & 0o777]).toEqual([true, 0o600]);
});
