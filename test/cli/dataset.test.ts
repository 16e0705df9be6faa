import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { unpack } from '../../src/env/packed.ts';
import { piecesPlaced } from '../../src/env/position.ts';
import { shippedSuite } from '../../src/eval/accuracy/accuracy.ts';
import { encode, formatPosition, legalMask, loadModel, parsePosition, predict, solve, train } from '../../src/index.ts';
import { SAMPLE_WORDS } from '../../src/model/sample.ts';
import { readRow, rowsOf } from '../../src/model/sample-rows.ts';
import { readDataset, writeDataset } from '../../src/store/dataset.ts';
import { readReplay } from '../../src/store/replay-file.ts';
import { ROOT, runCli, scratch, startCli } from '../support/cli.ts';
import { hasNumpy, withNumpy } from '../support/numpy.ts';
import { largestDifference } from '../support/samples.ts';
import { tinyConfig } from '../support/training.ts';

const FIXTURE = join(ROOT, 'test/fixtures/dataset-v1.npz');
const cwd = scratch();
const read = (name, rules = 'standard') => readDataset(join(cwd, name), rules);

async function dataset(out, ...args) {
  const { code, stdout, stderr } = await runCli(['dataset', ...args, '--out', out], { cwd });
  expect([code, stdout], stderr).toEqual([0, `${out}\n`]);
}

function positionsIn(samples, rules = 'standard') {
  return Array.from({ length: samples.length / SAMPLE_WORDS }, (_, row) => unpack(rules, samples, row * SAMPLE_WORDS));
}

function expectedRow(position) {
  const { marks, value } = solve(position, { actions: true });
  const best = [...marks].map((mark) => Number(mark === value));
  const count = best.reduce((sum, each) => sum + each);
  return {
    state: [...encode(position)],
    mask: [...legalMask(position)],
    policy: best.map((each) => Math.fround(each / count)),
    value: [...'WDL'].map((mark) => Number(mark === value)),
  };
}

function expectSolved(rows, positions) {
  const expected = positions.map(expectedRow);
  for (const name of ['state', 'mask', 'policy', 'value']) {
    expect([...rows[name]].map(Number)).toEqual(expected.flatMap((row) => row[name]));
  }
}

const SOLVED = ['--solved', '150', '--min-pieces', '7', '--max-pieces', '15'];
beforeAll(() => dataset('solved.npz', ...SOLVED, '--workers', '2'));

test('a chance that is 0 but for rounding is 0', () => {
  const state = encode(parsePosition('f.../..../..../...e -'));
  const sampleWith = (dust) => {
    const [policy, sample] = [new Float32Array(32).fill(dust).fill(0.5, 0, 2), new Int32Array(SAMPLE_WORDS)];
    readRow({ state, policy, value: Float32Array.of(0.9, dust, 0.1) }, 'standard', sample);
    return sample;
  };
  for (const dust of [-5.6e-17, -6e-8, 1e-30]) expect(sampleWith(dust)).toEqual(sampleWith(0));
  const [dusty, policy] = [new Int32Array(SAMPLE_WORDS), new Float32Array(32)];
  readRow({ state, policy, value: Float32Array.of(0, 5.6e-17, 0) }, 'standard', dusty);
  expect(dusty.at(-1)).toBe(0);
  expect(() => sampleWith(-0.01)).toThrow('"policy"');
});

test('solved positions are of both kinds and of every stage asked for, whatever the workers', async () => {
  const positions = positionsIn(await read('solved.npz'));
  expect(new Set(positions.map(piecesPlaced))).toEqual(new Set([7, 8, 9, 10, 11, 12, 13, 14, 15]));
  expect(new Set(positions.map(({ hand }) => hand < 0)).size).toBe(2);
  expect(new Set(positions.map(formatPosition)).size).toBe(150);
  await dataset('again.npz', ...SOLVED, '--workers', '1');
  expect(readFileSync(join(cwd, 'again.npz')).equals(readFileSync(join(cwd, 'solved.npz')))).toBe(true);
});

test("the test suite's seed draws none of its positions, and a dataset keeps to its rules", async () => {
  const stage = ['--min-pieces', '10', '--max-pieces', '12'];
  await dataset('advanced.npz', '--solved', '60', ...stage, '--seed', '2', '--rules', 'advanced', '--workers', '1');
  const samples = await read('advanced.npz', 'advanced');
  expectSolved(rowsOf(samples), positionsIn(samples, 'advanced'));
  const suite = new Set(shippedSuite('advanced', 'test').map(({ position }) => formatPosition(position)));
  expect(positionsIn(samples, 'advanced').filter((position) => suite.has(formatPosition(position)))).toEqual([]);
  await expect(read('advanced.npz')).rejects.toThrow('it has the advanced rules, but the run has the standard ones');
});

/** The mean chance that a run's model gives to the exact values of solved.npz. */
async function chanceOfTruth(model) {
  const samples = await read('solved.npz');
  const { value } = rowsOf(samples);
  let sum = 0;
  for (const [row, position] of positionsIn(samples).entries()) {
    const { win, draw, loss } = await predict(model, position);
    sum += win * value[3 * row] + draw * value[3 * row + 1] + loss * value[3 * row + 2];
  }
  return sum / 150;
}

describe.each(['gnn', 'turns', 'resnet'])('a %s run', (type) => {
  async function run(name, changes) {
    const config = tinyConfig({ network: { type }, selfPlay: { games: 2 }, ...changes });
    return (await train(config, { name, out: cwd, workers: 1 })).checkpoints;
  }
  let plain = null;
  beforeAll(async () => {
    plain = await run(type, { iterations: 3, checkpoints: { keepResumable: 2 } });
  });

  test('gives its newest replay buffer as a dataset', async () => {
    await dataset('replay.npz', type === 'turns' ? type : `${type}/latest`);
    const [stored, written] = [readReplay(join(plain, '3'), () => {}).samples, await read('replay.npz')].map(rowsOf);
    expect([written.state, written.mask]).toEqual([stored.state, stored.mask]);
    for (const name of ['policy', 'value'])
      expect(largestDifference([...written[name]], [...stored[name]])).toBeLessThan(0.01);
    const placing = positionsIn(await read('replay.npz')).map(({ hand }) => hand >= 0);
    expect(new Set(placing)).toEqual(new Set(type === 'turns' ? [false] : [false, true]));
    expect(() => readReplay(join(plain, '1'), () => {})).toThrow('no replay buffer any more');
  });

  test('learns the values of a dataset, and its model says so', async () => {
    const demonstrations = { file: join(cwd, 'solved.npz'), passes: 60 };
    const [taught, alone] = [await run(`taught-${type}`, { iterations: 1, demonstrations }), plain].map((path) =>
      loadModel(path),
    );
    expect([taught.info.selfPlayOnly, alone.info.selfPlayOnly]).toEqual([false, true]);
    expect(await chanceOfTruth(taught)).toBeGreaterThan((await chanceOfTruth(alone)) + 0.03);
  });
});

test('a dataset of version 1 is read, and a later version, damage and other files are refused', async () => {
  const samples = await readDataset(FIXTURE, 'standard');
  expect(samples.length).toBe(6 * SAMPLE_WORDS);
  expectSolved(rowsOf(samples), positionsIn(samples));
  const bytes = readFileSync(FIXTURE);
  const inValues = bytes.indexOf('value.npy') + 140;
  for (const [changed, cause] of [
    [Buffer.from(bytes.toString('latin1').replace('Version":1', 'Version":2'), 'latin1'), 'a newer quarto-zero'],
    [bytes.with(inValues, bytes[inValues] ^ 1), 'value.npy fails its checksum'],
    [bytes.subarray(0, 2000), 'damaged, or not an .npz file'],
    [bytes.subarray(1000), 'damaged, or not an .npz file'],
    [bytes.with(0, 0), 'damaged, or not an .npz file'],
    [bytes.with(bytes.indexOf('PK\x01\x02') + 10, 12).with(8, 12), 'a compression that numpy does not write'],
    ['', 'damaged, or not an .npz file'],
  ]) {
    writeFileSync(join(cwd, 'bad.npz'), changed);
    await expect(read('bad.npz')).rejects.toThrow(cause);
  }
});

test('Ctrl-C leaves no file behind', async () => {
  const folder = scratch();
  const { child, done } = startCli(['dataset', '--solved', '50000', '--workers', '1', '--out', 'a.npz'], {
    cwd: folder,
  });
  await vi.waitFor(() => expect(readdirSync(folder)).toEqual(['a.npz.partial']), { timeout: 60_000 });
  child.kill('SIGINT');
  expect([(await done).signal, readdirSync(folder)]).toEqual(['SIGINT', []]);
});

test('a failure halfway leaves the earlier file as it was', async () => {
  const path = join(scratch(), 'data.npz');
  writeFileSync(path, 'earlier');
  async function* parts() {
    yield await read('solved.npz');
    throw new Error('no more');
  }
  await expect(writeDataset(path, { rules: 'standard', rows: 300, parts: parts() })).rejects.toThrow('no more');
  expect([readFileSync(path, 'utf8'), readdirSync(join(path, '..'))]).toEqual(['earlier', ['data.npz']]);
});

test.each([
  [[], 'name a run'],
  [['nowhere'], 'no run at nowhere'],
  [['.'], "not a run's checkpoint folder"],
  [['nowhere', '--solved', '5'], 'not both'],
  [['--solved', '20000001'], 'from 1 to 20000000'],
  [['--solved', '5', '--min-pieces', '9', '--max-pieces', '8'], 'is above --max-pieces'],
])('dataset %j is refused before anything is written', async (args, cause) => {
  const result = await runCli(['dataset', ...args, '--out', 'refused.npz'], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(existsSync(join(cwd, 'refused.npz'))).toBe(false);
});

describe.runIf(hasNumpy)('with numpy', () => {
  test('a dataset opens, with exact values and a policy that is even over the best actions', async () => {
    const [kinds, rows] = withNumpy(
      cwd,
      `data = np.load('solved.npz')
print(json.dumps([{k: [str(a.dtype), *a.shape] for k, a in data.items()}, {k: a.ravel().tolist() for k, a in data.items()}]))`,
    );
    expect(kinds).toEqual({
      state: ['float32', 150, 8, 4, 4],
      mask: ['bool', 150, 32],
      policy: ['float32', 150, 32],
      value: ['float32', 150, 3],
    });
    expectSolved(rows, positionsIn(await read('solved.npz')));
  });

  test('the zip64 form, which large datasets have, is read', async () => {
    withNumpy(cwd, "import zipfile\nd = dict(np.load('solved.npz'))\nzipfile.ZIP64_LIMIT = 9\nnp.savez('large', **d)");
    expect(readFileSync(join(cwd, 'large.npz')).includes('PK\x06\x06')).toBe(true);
    expect(await read('large.npz')).toEqual(await read('solved.npz'));
  });

  test('its files are read, compressed or not, in any usual dtype and order', async () => {
    const names = withNumpy(
      cwd,
      `data = dict(np.load('solved.npz'))
np.savez('plain.npz', **data)
np.savez_compressed('compressed.npz', **data, notes=np.array([{}]))
np.savez('fortran.npz', **{k: np.asfortranarray(a) for k, a in data.items()})
dtypes = ['float16', 'float64', '>f4', 'int8', 'int16', 'int32', 'int64']
for index, dtype in enumerate(dtypes):
    np.savez(f'{index}.npz', state=data['state'].astype(dtype), policy=data['policy'] > 0, value=data['value'].astype(dtype))
print(json.dumps(['plain', 'compressed', 'fortran', *range(len(dtypes))]))`,
    );
    expect(names).toHaveLength(10);
    for (const name of names) expect(await read(`${name}.npz`), name).toEqual(await read('solved.npz'));
  });

  test('a faulty file of its making is refused with the array and the row', async () => {
    const faults = [
      ["del d['value']", 'no array "value"'],
      ["d['state'] = d['state'].transpose(0, 2, 3, 1)", '"state" has the shape [150, 4, 4, 8], not [n, 8, 4, 4]'],
      ["d['value'] = d['value'][:9]", '"value" has the shape [9, 3], not [150, 3]'],
      ["d['value'] = d['value'].astype(object)", 'value.npy has the dtype "|O"'],
      ["d['state'][7, 4] = 1", 'row 7: "state" does not hold the planes of a position'],
      ["d['policy'][3] = 1 / 32", 'row 3: "policy" is not 0 for action'],
      ["d['value'][5, 1] = np.nan", 'row 5: "value" holds NaN'],
      ['d = {k: a[:0] for k, a in d.items()}', 'it has 0 rows'],
    ];
    const script = faults.map(
      ([fault], index) => `d = dict(np.load('solved.npz'))\n${fault}\nnp.savez('fault${index}', **d)`,
    );
    withNumpy(cwd, script.join('\n'));
    for (const [index, [, cause]] of faults.entries()) await expect(read(`fault${index}.npz`)).rejects.toThrow(cause);
  });
});

test('no dataset is written with more rows than can be read', async () => {
  const path = join(scratch(), 'large.npz');
  await expect(writeDataset(path, { rules: 'standard', rows: 20_000_001, parts: [] })).rejects.toThrow(
    /limit is 20000000/,
  );
  expect(existsSync(path)).toBe(false);
});

test('self-play stops after its first games if all of them would not fit on the disk', async () => {
  const smallDisk = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
    fs.statfsSync = () => ({ blocks: 1, bavail: 20, bsize: 1e6 }); syncBuiltinESMExports();`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(smallDisk)}` };
  const folder = scratch();
  const flags = ['--self-play=mcts:20', '--games=100000', '--workers=1', '--out=a.npz'];
  const { code, stderr } = await runCli(['dataset', ...flags], { cwd: folder, env });
  expect([code, stderr, readdirSync(folder)]).toEqual([2, expect.stringMatching(/^[^%]*the disk has 20 MB free/), []]);
});
