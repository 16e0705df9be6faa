// Every config key: its type, its limits and its documentation. configs/methods/NAME.yaml overrides the defaults here.

import { homedir } from 'node:os';
import { z } from 'zod';
import { flag, oneOf, real, whole } from '../base/key-types.ts';
import { MAX_GAMES, MAX_ITERATIONS, MAX_MINUTES, MAX_SEED } from '../base/limits.ts';
import { BACKENDS } from '../device/backend.ts';
import { MAX_OPENING } from '../env/opening.ts';
import { RULE_SETS } from '../env/rules.ts';
import { SEARCH_KEYS } from '../methods/search-keys.ts';
import { DEFAULT_NETWORK, NETWORKS } from '../model/networks/index.ts';
import { isModulePath, OWN_TYPE } from '../model/networks/own.ts';
import { OPTIMIZERS } from '../model/optimizer.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { MAX_DEPTH, MAX_WIDTH, WIDTH_STEP } from '../model/settings.ts';
import { KEEPABLE } from '../store/run-log.ts';

/** The `from` that stands for the shipped model of the run's rules. */
export const SHIPPED = 'shipped';
const KEEP = { error: `must be a list of ${KEEPABLE.join(', ')} or both` };
const NETWORK_NAMES = Object.keys(NETWORKS);

function text(fallback: string, description: string): z.ZodDefault<z.ZodString> {
  return z.string({ error: 'must be text' }).default(fallback).describe(description);
}

/** A run stores its baseline, and people share runs. Players and shells both read "~/", though not within quotes. */
function withoutHome(player: string): string {
  const home = `${homedir()}/`;
  return /["']/.test(player)
    ? player
    : player.replace(/(?<=^|[: ])\/.*?(?= \/|$)/g, (path) =>
        path.startsWith(home) ? `~/${path.slice(home.length)}` : path,
      );
}

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> {
  return z.strictObject(shape, { error: 'must be a section of keys' }).prefault({} as never);
}

export const CONFIG_SCHEMA = z.strictObject(
  {
    rules: oneOf(RULE_SETS, 'Which lines win'),
    seed: whole(0, MAX_SEED, 1, 'Fixes every random choice'),
    iterations: whole(1, MAX_ITERATIONS, 16, 'The run stops after this many iterations in all'),
    minutes: real(0, MAX_MINUTES, 0, 'The run also stops after the iteration that passes this total; 0 for no limit'),
    backend: oneOf(['wasm', ...BACKENDS.filter((name) => name !== 'wasm')], 'Where TF.js runs'),
    from: text(
      '',
      'A run, a checkpoint, an export or `shipped`, whose weights [a new run starts from](training.md#starting-from-a-model)',
    ),
    keep: z
      .array(z.enum(KEEPABLE, KEEP), KEEP)
      .default([])
      .describe('What else it takes from that checkpoint: `buffer`, `optimizer` or both'),
    network: section({
      type: text(
        DEFAULT_NETWORK,
        `The architecture: ${NETWORK_NAMES.map((name) => `\`${name}\``).join(', ')}, or the path of [a module of your own](networks.md)`,
      ).refine((type) => [...NETWORK_NAMES, OWN_TYPE].includes(type) || isModulePath(type), {
        error: `must be one of ${NETWORK_NAMES.join(', ')}, or the path of a module, such as ./my-network.js`,
      }),
      width: whole(WIDTH_STEP, MAX_WIDTH, 64, `Floats in each vector, or channels; a multiple of ${WIDTH_STEP}`).refine(
        (width) => width % WIDTH_STEP === 0,
        { error: `must be a multiple of ${WIDTH_STEP}` },
      ),
      depth: whole(
        1,
        MAX_DEPTH,
        1,
        'Blocks of `gnn`; hidden layers of `turns`; or rounds of pooling, residual blocks or attention blocks',
      ),
      params: z
        .record(z.string(), z.json(), { error: 'must be a section of keys' })
        .default({})
        .describe(
          'Any values, for the `build` of [a module of your own](networks.md). Set one as `network.params.NAME`',
        ),
    }),
    search: section(SEARCH_KEYS),
    selfPlay: section({
      games: whole(1, 1_000_000, 1500, 'Games in each iteration'),
      gamesPerJob: whole(
        1,
        1024,
        50,
        'Games in one job for a worker; TF.js evaluates their positions as one batch, and another back end than `wasm` those of all workers',
      ),
      emptyBoardShare: real(0, 1, 0.005, 'The share of games that start from the empty board'),
      minOpening: whole(0, MAX_OPENING, 8, 'The other games start after at least this many random safe actions'),
      maxOpening: whole(0, MAX_OPENING, 20, 'And after at most this many'),
      temperature: real(
        0,
        10,
        0.5,
        'Actions are drawn by a softmax of their values, or by visits, to the power of 1 / temperature; 0 takes the best',
      ),
      temperatureUntil: whole(0, 16, 16, 'With this many pieces placed, or more, the best action is taken'),
      noiseAlpha: real(0.01, 100, 0.8, 'The concentration of the Dirichlet noise at the root'),
      noiseShare: real(0, 1, 0.25, 'The share of noise in the root priors at the start'),
      finalNoiseShare: real(0, 1, 0.1, 'That share at the end of the schedule'),
      saveRecords: flag(false, "Save each iteration's games as records, in logs/NAME/games"),
    }),
    targets: section({
      policy: oneOf(
        ['values', 'visits'],
        'A softmax of the values of the actions (with PUCT, times the priors), or the visit counts',
      ),
      outcomeShare: real(
        0,
        1,
        0.5,
        "How far a played position's value target follows the next one's; 1 is the game's outcome",
      ),
      innerVisits: whole(
        0,
        1_000_000,
        6,
        'Proven nodes off the played line are samples too from this many visits, others from three times as many; 0 for none',
      ),
    }),
    replay: section({
      capacity: whole(1, 20_000_000, 500_000, 'The newest samples that are kept, at 48 bytes each'),
      growth: real(
        0.01,
        1,
        1,
        'Until it is full, the buffer holds this share of all samples so far, since the oldest came from the weakest network',
      ),
    }),
    training: section({
      optimizer: oneOf(
        OPTIMIZERS,
        'For the matrices, `muon` orthogonalises the steps and `soap` takes those of Adam in a rotated basis. Both leave the other weights to AdamW',
      ),
      operations: oneOf(
        ['fused', 'stock'],
        'Whether `gnn` and `relational` train on our fused operations, or on stock ones of TF.js alone',
      ),
      reuse: real(0.01, 1000, 2, 'How often each new sample is trained on, on average'),
      batchSize: whole(1, 16_384, 2048, 'Samples in each step. With `gnn`, all the samples of one board count as one'),
      shards: whole(
        1,
        256,
        2,
        'Parts of a batch that workers compute side by side; learning can use at most this many workers',
      ),
      learningRate: real(1e-8, 1, 0.01, 'The rate at the start'),
      finalLearningRate: real(
        1e-8,
        1,
        0.0002,
        'The rate at the end of the schedule. It holds for 40% of that, and then falls in a line',
      ),
      scheduleIterations: whole(
        0,
        MAX_ITERATIONS,
        0,
        'The length of the schedules for the rate and the noise; 0 spans the run, by its `iterations` or its `minutes`',
      ),
      weightDecay: real(0, 1, 0, 'Decoupled weight decay, on all but the biases'),
      gradientClip: real(1e-6, 1e6, 2, 'The longest gradient'),
      valueWeight: real(0, 100, 1, 'The weight of the value loss'),
      actionValueWeight: real(0, 100, 0.3, "The weight of the loss on each action's chances or value"),
      averagingSteps: whole(
        1,
        1_000_000,
        1,
        'A checkpoint holds the weights averaged over about this many steps; 1 for none',
      ),
    }),
    curriculum: section({
      stageIterations: whole(
        0,
        MAX_ITERATIONS,
        0,
        'Iterations in each of the stages where 1, 2 and 3 attributes can win; 0 for none',
      ),
    }),
    demonstrations: section({
      file: text(
        '',
        'Game records or an .npz dataset to learn from before self-play; relative to the config file that names it',
      ),
      passes: real(0.01, 1000, 4, 'How often each of their positions is trained on'),
    }),
    arena: section({
      baseline: text('minimax:4', 'The player that every checkpoint meets').overwrite(withoutHome),
      games: whole(2, MAX_GAMES, 8, 'Games against it'),
      opening: whole(0, MAX_OPENING, 4, 'Random safe actions that start each pair of those games'),
      simulations: whole(0, 100_000, 200, "The checkpoint's simulations, in the arena and on the search sample"),
      searchPositions: whole(0, 1500, 150, 'The size of the search sample, taken from the validation suite'),
      policyPositions: whole(3, 1500, 1500, 'The size of the sample for `net:0`, which chooses the best checkpoint'),
      closingGames: whole(
        0,
        MAX_GAMES,
        0,
        "The most games of the best checkpoint's closing match, which ends once its score is known to 0.05; 0 for none",
      ),
      stopOnCollapse: flag(true, 'Stop a run whose `net:0` has stayed far worse than its own best'),
    }),
    gate: section({
      games: whole(
        0,
        MAX_GAMES,
        0,
        "Games in which new weights must beat those of self-play to replace them, with the arena's simulations and openings; 0 for no gate",
      ),
      threshold: real(0, 1, 0.55, 'The score that they need; a draw counts half'),
    }),
    checkpoints: section({
      keepResumable: whole(2, MAX_ITERATIONS, 2, 'The newest checkpoints that keep their optimizer and replay state'),
      keepWeights: whole(
        0,
        MAX_ITERATIONS,
        0,
        'The newest checkpoints that keep their weights, beside the best and, until the run ends, the one with the fewest mistakes; 0 for all',
      ),
    }),
  },
  { error: 'must be a set of keys and values' },
);

export type Config = z.output<typeof CONFIG_SCHEMA>;
/** A config whose network is known in full: a custom one has its layers, and not the path of its module. */
export type FullConfig = Omit<Config, 'network'> & { readonly network: NetworkSettings };
/** A config as people write it: any key may be left out. */
export type ConfigInput = z.input<typeof CONFIG_SCHEMA> & { extends?: string };

export interface KeyInfo {
  readonly path: string;
  readonly description: string;
  readonly schema: z.ZodType;
}

export const CONFIG_KEYS: readonly KeyInfo[] = Object.entries(CONFIG_SCHEMA.shape).flatMap(([name, entry]) => {
  const members: [string, z.ZodType][] =
    entry instanceof z.ZodPrefault
      ? Object.entries(entry.unwrap().shape).map(([key, schema]) => [`${name}.${key}`, schema])
      : [[name, entry]];
  return members.map(([path, schema]) => ({ path, schema, description: schema.description ?? '' }));
});

export function valueAt(config: unknown, path: string): unknown {
  return path.split('.').reduce((part, key) => (part as Record<string, unknown> | undefined)?.[key], config);
}

/** Whether the key has a file's path for its value. Such a path is relative to the file that holds it. */
export function namesFile(path: string, value: unknown): boolean {
  if (typeof value !== 'string' || value === '') return false;
  if (path === 'network.type') return isModulePath(value);
  return path === 'demonstrations.file' || (path === 'from' && value.toLowerCase() !== SHIPPED);
}
