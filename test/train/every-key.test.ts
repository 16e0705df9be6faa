// Under every method, each key changes what is trained, or the user is told that it does not.
import { createHash } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createRandom } from '../../src/base/random.ts';
import { KEY_PATHS, schemaOf, settingsIn } from '../../src/config/keys.ts';
import { resolveConfig } from '../../src/config/load.ts';
import { valueAt } from '../../src/config/schema.ts';
import { unusedKeyWarnings } from '../../src/config/unused-keys.ts';
import { batchEvaluator } from '../../src/device/evaluators.ts';
import { openEngine } from '../../src/device/open-engine.ts';
import { METHODS } from '../../src/methods/index.ts';
import { initialWeights } from '../../src/model/network.ts';
import { NETWORKS } from '../../src/model/networks/index.ts';
import { freshState } from '../../src/model/optimizer.ts';
import { Pool } from '../../src/node/pool.ts';
import { Learner } from '../../src/train/learner.ts';
import { probeOf } from '../../src/train/probe.ts';
import { Replay } from '../../src/train/replay.ts';
import { conditionAt, noiseShareAt } from '../../src/train/schedule.ts';
import { playGames } from '../../src/train/self-play.ts';

/** The loop reads these keys and sections itself, in the same way for every method. Tests of whole runs cover them. */
const OF_THE_LOOP =
  /^(minutes|backend|from|keep|network\.type|selfPlay\.(games|gamesPerJob|saveRecords)|training\.(reuse|operations)|(replay|demonstrations|arena|gate|checkpoints)\..*)$/;
/** The iteration that is tried, in which both ends of each schedule count. */
const ITERATION = 3;
const SMALL = {
  iterations: 4,
  network: { width: 32, depth: 1 },
  search: { simulations: 24, evaluations: 16 },
  selfPlay: { emptyBoardShare: 0, minOpening: 14, maxOpening: 17, temperature: 4 },
  training: { batchSize: 8, shards: 2, weightDecay: 0.5, averagingSteps: 1 },
};
/** Values that are far enough from the usual for a few games to show. Other keys get one from their schema. */
const OTHER_VALUES = {
  'network.width': 64,
  'search.simulations': 3,
  'search.evaluations': 2,
  'selfPlay.emptyBoardShare': 0.5,
  'selfPlay.minOpening': 17,
  'selfPlay.temperature': 0,
  'selfPlay.temperatureUntil': 0,
  'selfPlay.noiseAlpha': 0.02,
  'selfPlay.noiseShare': 1,
  'selfPlay.finalNoiseShare': 0,
  'training.gradientClip': 1e-6,
  'training.scheduleIterations': 2,
};

function otherValue(path, value) {
  const { enum: names, type, maximum } = z.toJSONSchema(schemaOf(path));
  if (path in OTHER_VALUES) return OTHER_VALUES[path];
  if (names) return names.find((name) => name !== value);
  if (type === 'boolean') return !value;
  if (type === 'integer') return value + 3 <= maximum ? value + 3 : value - 1;
  return value === 0 ? 0.5 : value / 4;
}

const pool = new Pool(1);
afterAll(() => pool.close());

/** One iteration in small. Its two steps are left out where the samples' targets alone can tell. */
async function trained(config, method, learns, played) {
  const { params: _, ...network } = config.network;
  const condition = conditionAt(config, ITERATION);
  const random = createRandom(config.seed);
  // Heads that start at zero would make every action look the same.
  const weights = initialWeights(network, random).map((weight) => weight + (random() - 0.5) / 10);
  const settings = { ...config, noiseShare: noiseShareAt(config, ITERATION) };
  const play = async () =>
    playGames(await batchEvaluator({ network, condition, weights }), condition, settings, { firstGame: 0, games: 6 });
  const { samples } = played ?? (await play());
  const hash = createHash('sha256');
  for (const target of Object.values(METHODS[method].targetsOf(samples, { value: 1, actionValues: 1 })))
    hash.update(target.shares ?? target.values);
  if (!learns) return { samples, digest: hash.digest('hex') };
  const whole = { ...config, network };
  const learner = new Learner(
    whole,
    freshState(weights),
    await openEngine(whole, pool, (count) => probeOf(whole, count)),
  );
  const replay = new Replay(10_000);
  replay.add(samples);
  await learner.train(replay, 16, ITERATION, () => {});
  return { samples, digest: hash.update(learner.state.averaged).digest('hex') };
}

const CASES = Object.entries(METHODS).flatMap(([method, { searches }]) => searches.map((search) => [method, search]));

describe.each(CASES)('the method %s, searching by %s', (method, search) => {
  // The other networks of PUCT take 50 times as long.
  const type = ['resnet', ...Object.keys(NETWORKS)].find((name) => NETWORKS[name].method === method);
  const base = { ...SMALL, 'network.type': type, 'search.method': search };
  const configWith = (changes) =>
    resolveConfig(
      [base, changes].flatMap((keys) => settingsIn(keys, () => 'test')),
      method,
    );
  const warningsOf = (config) => unusedKeyWarnings({ config, network: config.network });
  const usual = configWith({});
  const references = new Map();
  function reference(learns) {
    if (!references.has(learns)) references.set(learns, trained(usual, method, learns));
    return references.get(learns);
  }

  const isOfSelfPlay = (path) => /^(search|selfPlay|targets)\./.test(path);
  const paths = KEY_PATHS.filter((path) => !OF_THE_LOOP.test(path) && path !== 'search.method').filter(
    (path) => search === METHODS[method].searches[0] || isOfSelfPlay(path),
  );
  test.each(paths)('%s has an effect, or a warning, and not both', async (path) => {
    const config = configWith({ [path]: otherValue(path, valueAt(usual, path)) });
    const learns = !isOfSelfPlay(path);
    const before = await reference(learns);
    const after = await trained(config, method, learns, path.startsWith('training.') ? before : undefined);
    const isWarned = warningsOf(config).some((warning) => warning.startsWith(`${path} `));
    expect({ hasEffect: after.digest !== before.digest }).toEqual({ hasEffect: !isWarned });
  });

  test('the policy target changes the targets themselves, or has a warning', async () => {
    const configs = ['values', 'visits'].map((policy) =>
      configWith({ 'selfPlay.temperature': 0, 'targets.policy': policy }),
    );
    const [values, visits] = [await trained(configs[0], method), await trained(configs[1], method)];
    const isWarned = configs.flatMap(warningsOf).some((warning) => warning.startsWith('targets.policy'));
    expect(values.digest !== visits.digest).toBe(!isWarned);
  });

  test('naming the search gives no warning', () => {
    expect(warningsOf(usual)).toEqual([]);
  });
});

test.each([
  [{ selfPlay: { emptyBoardShare: 1, minOpening: 3 } }, 'selfPlay.minOpening'],
  [{ selfPlay: { temperature: 0, temperatureUntil: 5 } }, 'selfPlay.temperatureUntil'],
  [{ selfPlay: { finalNoiseShare: 0.9 } }, 'selfPlay.finalNoiseShare'],
  [{ training: { finalLearningRate: 0.5 } }, 'training.finalLearningRate'],
  [{ demonstrations: { passes: 1 } }, 'demonstrations.passes'],
  [{ iterations: 6, curriculum: { stageIterations: 2 }, gate: { games: 4 } }, 'gate.games'],
])('a key that another overrules is named (%#)', (keys, path) => {
  const config = resolveConfig(
    settingsIn({ ...keys, 'network.type': 'turns' }, () => 'test'),
    'turns',
  );
  expect(unusedKeyWarnings({ config, network: config.network })).toEqual([
    expect.stringContaining(`${path} has no effect`),
  ]);
});

test('a larger search that the default limit on evaluations would cut short is named', () => {
  const warningsOf = (search) => {
    const config = resolveConfig(
      settingsIn({ search, 'network.type': 'relational' }, () => 'test'),
      'questions',
    );
    return unusedKeyWarnings({ config, network: config.network });
  };
  expect(warningsOf({ simulations: 2000 })).toEqual([expect.stringMatching(/^search.simulations has little effect/)]);
  expect(warningsOf({ simulations: 2000, evaluations: 100 })).toEqual([]);
});
