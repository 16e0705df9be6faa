import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseOverride } from '../../src/config/keys.ts';
import { loadConfig } from '../../src/config/load.ts';
import { parsePosition } from '../../src/env/notation.ts';
import { pack } from '../../src/env/packed.ts';
import { arena } from '../../src/eval/library.ts';
import { Tactics } from '../../src/mcts/tactics.ts';
import { SAMPLE_WORDS } from '../../src/model/sample.ts';
import { writeDataset } from '../../src/store/dataset.ts';
import { exportModel } from '../../src/store/export.ts';
import { loadModel } from '../../src/store/models.ts';
import { demonstrationsOf, readDemonstrations } from '../../src/train/demonstrations.ts';
import { train } from '../../src/train/train.ts';
import { scratch } from '../support/cli.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

const SMALL = [
  'network.depth=1',
  'search.simulations=6',
  'selfPlay.games=4',
  'selfPlay.emptyBoardShare=0',
  'selfPlay.minOpening=20',
  'selfPlay.maxOpening=21',
  'training.batchSize=8',
  'training.shards=2',
  'training.reuse=1',
  'demonstrations.passes=0.01',
  'arena.baseline=safe',
  'arena.games=2',
  'arena.simulations=0',
  'arena.searchPositions=0',
  'arena.policyPositions=30',
  'arena.closingGames=2',
];

test.each(['default', 'classic', 'attention', 'dual', 'curriculum', 'demonstrations'])(
  '%s trains, resumes to the bit, exports and plays',
  async (name) => {
    const [whole, resumed] = [scratch(), scratch()];
    const stages = name === 'curriculum' ? ['curriculum.stageIterations=1'] : [];
    const trainTo = (out, iterations) =>
      train(
        loadConfig(name, [...SMALL, ...stages, 'backend=wasm', `iterations=${iterations}`].map(parseOverride)).config,
        { out, name, workers: 1 },
      );
    await trainTo(whole, 2);
    await trainTo(resumed, 1);
    const { checkpoints } = await trainTo(resumed, 2);
    expect(weightsOf(resumed, name, 2)).toBe(weightsOf(whole, name, 2));
    expect(weightsOf(resumed, name, 2)).not.toBe(weightsOf(resumed, name, 1));

    const model = loadModel(checkpoints);
    expect(model.info.selfPlayOnly).toBe(name !== 'demonstrations');
    await exportModel(model, join(resumed, 'export'));
    expect(loadModel(join(resumed, 'export'))).toEqual(model);
    expect((await arena(`net:4:${join(resumed, 'export')}`, 'random', { games: 2, workers: 1 })).games).toBe(2);
  },
);

test('in a stage of the curriculum, only its attributes win', () => {
  // The three pieces share only the third attribute with the one in hand.
  const state = pack(parsePosition('456./..../..../.... f'));
  const wins = [1, 2, 3, 4].map((attributes) => {
    const tactics = new Tactics({ rules: 'standard', attributes });
    tactics.inspect(state, 0);
    return tactics.wins;
  });
  expect(wins).toEqual([0, 0, 8, 8]);
});

const WON_GAME = '1 a1 3 b1 5 c1 7 d1';

function records(text) {
  const path = join(scratch(), 'games.txt');
  writeFileSync(path, text);
  return path;
}

test("demonstrations teach the action played and the game's outcome", async () => {
  const bytes = new Uint8Array(
    (await readDemonstrations(records('\uFEFF1 A1 3 b1 5 c1 7 d1\r\n\r\n2 a1\r\n'), 'standard')).buffer,
  );
  const samples = Array.from({ length: bytes.length / 48 }, (_, index) => bytes.subarray(48 * index));
  expect(samples.map((sample) => sample.subarray(12, 28).indexOf(255))).toEqual([1, 0, 3, 1, 5, 2, 7, 3, 2, 0]);
  expect(samples.map((sample) => 'WDL'[sample.subarray(44, 47).indexOf(255)] ?? '?').join('')).toBe('WLLWWLLW??');
});

test('a run warns of demonstrations whose lines may be one game or several', async () => {
  const events = [];
  const config = tinyConfig({
    iterations: 1,
    network: { type: 'resnet' },
    demonstrations: { file: records('1 a1 3 b1\n2 a1 4 b1\n') },
  });
  await train(config, { out: scratch(), workers: 1, onEvent: (event) => events.push(event) });
  expect(events).toContainEqual({
    type: 'warning',
    message: expect.stringMatching(/games.txt:1: .* unfinished games/),
  });
});

test('a bad record is reported by line and move', async () => {
  await expect(readDemonstrations(records('1 a1\n\n1 a1 2 a1\n'), 'standard')).rejects.toThrow(
    /games.txt:3: move 4 .*taken/,
  );
  await expect(readDemonstrations(records('v1 advanced ..../..../..../.... - | 1'), 'standard')).rejects.toThrow(
    /games.txt:1: .*advanced rules/,
  );
});

test('demonstrations are refused if their network learns from none of their rows', async () => {
  const won = await readDemonstrations(records(WON_GAME), 'standard');
  const placing = join(scratch(), 'placing.npz');
  await writeDataset(placing, { rules: 'standard', rows: 1, parts: [won.subarray(SAMPLE_WORDS, 2 * SAMPLE_WORDS)] });
  const read = (file, type) => demonstrationsOf(loadConfig({ network: { type }, demonstrations: { file } }).config);
  for (const file of [placing, records('1 a1 3 b1')]) {
    await expect(read(file, 'turns')).rejects.toThrow(`${file} has no row that the turns network learns from`);
    expect(await read(file, 'resnet')).not.toHaveLength(0);
  }
  expect(await read(records(WON_GAME), 'turns')).toEqual(won);
});

test('a run that starts from a model that saw records is not self-play-only either', async () => {
  const out = scratch();
  const taught = await train(tinyConfig({ iterations: 1, demonstrations: { file: records(WON_GAME) } }), {
    out,
    name: 'taught',
    workers: 1,
  });
  const heir = await train(tinyConfig({ iterations: 1 }), { out, name: 'heir', from: taught.checkpoints, workers: 1 });
  expect(loadModel(heir.checkpoints).info.selfPlayOnly).toBe(false);
});
