// Seeing, finding and branching runs from the command line.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { absolutePath, KEY_PATHS, parseOverride } from '../../src/config/keys.ts';
import { loadConfig } from '../../src/config/load.ts';
import { valueAt } from '../../src/config/schema.ts';
import { portablePath } from '../../src/config/stored.ts';
import { readRunLog } from '../../src/store/run-log.ts';
import { planRun } from '../../src/train/run-config.ts';
import { train } from '../../src/train/train.ts';
import { CLI, runCli, scratch, startProgram } from '../support/cli.ts';
import { V0_3 } from '../support/releases.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

const cwd = scratch();
const cli = (...words) => runCli(words, { cwd });
const BRANCH = ['--from', 'zero', '--keep', 'buffer', '--iterations', '1', '--set', 'demonstrations.file=games.txt'];
let branched = {};

beforeAll(async () => {
  await train(tinyConfig({ iterations: 3, seed: 5 }), { out: cwd, name: 'zero', workers: 1 });
  writeFileSync(join(cwd, 'games.txt'), '1 a1 3 b1 5 c1 7 d1\n');
  branched = await cli('train', '--name', 'branch', '--workers', '1', ...BRANCH);
});

function copyOfProject() {
  const out = scratch();
  cpSync(cwd, out, { recursive: true });
  return out;
}

test("--from a run's name, with no config, takes that run's config, and with --keep its latest checkpoint", () => {
  expect(branched).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('From iteration 3 of the run zero, with its buffer'),
  });
  const [parent, { config }] = ['zero', 'branch'].map((name) => readRunLog(join(cwd, 'logs', name)));
  const demonstrations = { ...parent.config.demonstrations, file: '../../games.txt' };
  expect(config).toEqual({
    ...parent.config,
    iterations: 1,
    from: '../../checkpoints/zero',
    keep: ['buffer'],
    demonstrations,
  });
});

test('nothing that a run shares holds an absolute path', () => {
  for (const file of ['logs/branch/run.json', 'logs/branch/report.html', 'checkpoints/branch/1/checkpoint.json'])
    expect(readFileSync(join(cwd, file), 'utf8').includes(cwd), file).toBe(false);
  const [path, folder] = [join(homedir(), 'nets/mine.js'), '/srv/logs/run'];
  expect([portablePath(path, folder), absolutePath('~/nets/mine.js', folder)]).toEqual(['~/nets/mine.js', path]);
  // The text of a dry run may be saved anywhere.
  expect([portablePath(path), portablePath(folder)]).toEqual(['~/nets/mine.js', folder]);
});

test('--dry-run writes nothing, and its text and run.json are configs that train the same weights', async () => {
  const { code, stdout } = await cli('train', '--name', 'dry', '--dry-run', ...BRANCH);
  expect([code, readdirSync(join(cwd, 'logs')), readdirSync(join(cwd, 'checkpoints'))]).toEqual([
    0,
    ['branch', 'zero'],
    ['branch', 'zero'],
  ]);
  expect(KEY_PATHS.filter((path) => valueAt(parse(stdout), path) === undefined)).toEqual([]);
  const out = scratch();
  writeFileSync(join(out, 'dry.yaml'), stdout);
  await train(join(out, 'dry.yaml'), { out, workers: 1 });
  expect(weightsOf(out, 'dry', 1)).toBe(weightsOf(cwd, 'branch', 1));
  // A run.json names the very checkpoint, since the parent may train on.
  expect(loadConfig(join(cwd, 'logs/branch/run.json')).config).toEqual({
    ...parse(stdout),
    from: join(cwd, 'checkpoints/zero/3'),
  });
});

test('--dry-run refuses what a real start would', async () => {
  const refused = await cli('train', '--name', 'zero', '--dry-run', '--set', 'training.batchSize=16');
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('training.batchSize: was 32') });
});

test.each([
  [{ from: 'zero/7' }, /the run has best, latest and iterations 1 to 3/],
  [{ from: 'zero/1', keep: 'buffer' }, /holds weights alone/],
])('a config names the run that it starts from as a flag does, and hears what that lacks (%#)', async (keys, cause) => {
  writeFileSync(join(cwd, 'lacking.json'), JSON.stringify({ ...tinyConfig(), ...keys }));
  await expect(train(join(cwd, 'lacking.json'), { out: scratch() })).rejects.toThrow(cause);
});

test('a resume keeps what its shipped config no longer says, and tells of it', async () => {
  const { config, warning } = await planRun('smoke', [parseOverride('iterations=9')], { out: cwd, name: 'zero' });
  expect(config).toEqual({ ...readRunLog(join(cwd, 'logs/zero')).config, iterations: 9 });
  expect(warning).toMatch(/keeps its stored seed=5, .* and \d+ more/);
  expect(await planRun(join(cwd, 'logs/zero'), [], {})).toMatchObject({
    folders: { name: 'zero' },
    config: { seed: 5 },
    warning: undefined,
  });
});

test('the same --from resumes after that run has been deleted, and another does not', async () => {
  const out = copyOfProject();
  for (const folder of ['logs', 'checkpoints']) rmSync(join(out, folder, 'zero'), { recursive: true });
  const resume = (...words) => runCli(['train', '--name', 'branch', '--dry-run', ...words], { cwd: out });
  expect(await resume(...BRANCH)).toMatchObject({ code: 0 });
  expect(await resume('--from', 'other')).toMatchObject({ code: 2, stderr: expect.stringContaining('--from: was') });
});

test('a path that 0.3.0 stored from --set is found from the project', () => {
  const file = join(V0_3.copyOf('runs'), 'logs/turns/run.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"file": ""', '"file": "games.txt"'));
  expect(loadConfig(file).config.demonstrations.file).toBe(join(file, '../../../games.txt'));
});

test.each([
  ['zero', /zero is checkpoints.zero.\d, the run's best/],
  ['net:2:logs/zero/latest', /is checkpoints.zero.3, the run's latest/],
])('the player %s is a checkpoint of the run, and the command says which', async (player, said) => {
  expect(await cli('move', player, '.b5./..../..e./.f8. 7')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(said),
  });
});

test('a report takes a run by its name or by its checkpoints', async () => {
  const out = join(scratch(), 'both.html');
  expect((await cli('report', 'zero', 'checkpoints/branch', '--out', out)).code).toBe(0);
  expect(readFileSync(out, 'utf8')).toMatch(/"name":"zero".*"name":"branch"/s);
});

test('runs lists each run with its best checkpoint and its size, the fewest mistakes first, even without its log', async () => {
  const out = copyOfProject();
  const { rows } = readRunLog(join(out, 'logs/zero'));
  const best = rows[rows[2].best_iteration - 1];
  rmSync(join(out, 'logs/zero'), { recursive: true });
  const runs = JSON.parse((await cli('runs', out, '--json')).stdout);
  const files = readdirSync(join(out, 'checkpoints/zero'), { recursive: true }).map((name) =>
    statSync(join(out, 'checkpoints/zero', name)),
  );
  expect(runs.map(({ mistakes }) => mistakes)).toEqual([runs[0].mistakes, runs[1].mistakes].sort((a, b) => a - b));
  expect(runs.find(({ name }) => name === 'zero')).toEqual({
    name: 'zero',
    network: readRunLog(join(cwd, 'logs/zero')).config.network.type,
    rules: 'standard',
    iterations: 3,
    seconds: rows[2].seconds,
    mistakes: expect.closeTo((best.policy_early + best.policy_middle + best.policy_late) / 3),
    arena: best.arena_score,
    bytes: files.reduce((bytes, file) => bytes + (file.isFile() ? file.size : 0), 0),
    updated: expect.stringMatching(/^\d{4}-.*Z$/),
  });
  expect((await cli('runs')).stdout).toMatch(
    /^run +network.*\n((branch|zero) .* ±\d+\.\d .* ±0\.\d\d +net:5 against safe .*\n){2}$/,
  );
});

test('a lower checkpoints.keepWeights prunes a finished run', async () => {
  const options = { out: copyOfProject(), name: 'zero', workers: 1 };
  const { history, checkpoints } = await train({ iterations: 5 }, options);
  await train({ checkpoints: { keepWeights: 1 } }, options);
  const kept = new Set([4, 5, ...history.slice(-2).map((row) => row.best_iteration)]);
  expect(readdirSync(checkpoints).map(Number)).toEqual([...kept].sort());
});

// Root may write anywhere, unless it gives up that capability.
const WITHOUT_PRIVILEGE =
  process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : [];

test.skipIf(process.platform === 'win32')('a folder that cannot be written is refused at once', async () => {
  const project = copyOfProject();
  chmodSync(join(project, 'checkpoints/zero'), 0o555);
  const command = [...WITHOUT_PRIVILEGE, ...CLI, 'train', '--name', 'zero', '--iterations', '4'];
  const { code, stderr } = await startProgram(command, { cwd: project, input: '' }).done;
  chmodSync(join(project, 'checkpoints/zero'), 0o755);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/cannot write to the folder .*zero: permission denied/)]);
  expect(existsSync(join(project, 'checkpoints/zero/4'))).toBe(false);
});
