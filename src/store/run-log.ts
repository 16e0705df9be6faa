import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf, requireVersion } from '../base/errors.ts';
import { formatCsv, numberIn, readCsv } from '../node/csv.ts';
import { readText, writeAtomically } from '../node/files.ts';
import { readManifest, runIterations } from './checkpoint-files.ts';
import { WHOLE_SUITE } from './mistakes.ts';

const RUN_LOG_VERSION = 1;

/** Only a run with a gate has these columns. */
const GATE_METRICS = ['promoted', 'gate_score', 'gate_margin'] as const;
const USUAL_METRICS = [
  'iteration',
  'seconds',
  'games',
  'policy_loss',
  'value_loss',
  'arena_score',
  'arena_low',
  'arena_high',
  'policy_early',
  'policy_middle',
  'policy_late',
  'search_early',
  'search_middle',
  'search_late',
  'best_iteration',
  'games_per_second',
  'evaluations_per_game',
  'self_play_seconds',
  'learning_seconds',
  'evaluation_seconds',
  'learning_rate',
  'replay_size',
  'held_out_loss',
  'policy_entropy',
  'gradient_norm',
  'total_gain',
  'total_gain_margin',
  'recent_gain',
  'recent_gain_margin',
] as const;
export const METRICS = [...USUAL_METRICS, ...GATE_METRICS] as const;
const REQUIRED = ['iteration', 'seconds', 'games'] as const;

export type Metric = (typeof METRICS)[number];
/** One iteration. What was not measured is left out. */
export type MetricsRow = Partial<Record<Metric, number>> & Record<(typeof REQUIRED)[number], number>;

/** A resume may change these keys under `arena`, and with them what the columns of scores and mistakes mean. */
const ARENA_SETTING_KEYS = ['baseline', 'simulations', 'opening', 'searchPositions', 'policyPositions'] as const;
const ARENA_SETTING_COLUMNS = ARENA_SETTING_KEYS.map((key) => `arena_${key}`);

/** What an iteration was measured with, as text. */
export type ArenaSettings = Readonly<Partial<Record<(typeof ARENA_SETTING_KEYS)[number], string>>>;

function arenaSettingsFrom(read: (key: string) => unknown): ArenaSettings {
  return Object.fromEntries(
    ARENA_SETTING_KEYS.flatMap((key) => (read(key) === undefined ? [] : [[key, String(read(key))]])),
  );
}

export function arenaSettingsOf(config: object): ArenaSettings {
  const arena: Record<string, unknown> = { policyPositions: WHOLE_SUITE, ...(config as { arena?: object }).arena };
  return arenaSettingsFrom((key) => arena[key]);
}

/** What a new run can take from a checkpoint, beside its weights. */
export const KEEPABLE = ['buffer', 'optimizer'] as const;
export type Keepable = (typeof KEEPABLE)[number];

const startSchema = z.object({
  /** The model that `--from` named, which its path may no longer hold. */
  model: z
    .object({ name: z.string(), iteration: z.number(), rules: z.string(), weightsChecksum: z.string() })
    .loose()
    .optional(),
  kept: z.array(z.enum(KEEPABLE)).optional(),
  /** The percent of mistakes before any training, by the columns of metrics.csv. */
  mistakes: z.partialRecord(z.enum(METRICS), z.number()).optional(),
  /** A bit for each position in which `net:0` then made a mistake. */
  wrong: z.string().optional(),
});

/** Where a run began. */
export type RunStart = z.infer<typeof startSchema>;

const runSchema = z.object({
  name: z.string(),
  packageVersion: z.string(),
  /** The `--from` that started the run, or `null`. Release 0.1.0 left it out. */
  from: z.string().nullish(),
  start: startSchema.optional(),
  /** Releases before 0.3.0 left it out. */
  method: z.string().optional(),
  config: z.record(z.string(), z.unknown()),
});

type Description = z.infer<typeof runSchema>;

export interface RunLog extends Description {
  /** One for each iteration, in ascending order. */
  readonly rows: readonly MetricsRow[];
  /** What each iteration was measured with, by its number. */
  readonly arenaSettings: Readonly<Record<number, ArenaSettings>>;
}

/** Reads a JSON file of a log folder, which states its version. */
export function readLogJson<T>(path: string, version: number, schema: z.ZodType<T>): T {
  const text = readText(path, 1);
  try {
    const json = JSON.parse(text);
    requireVersion('it', json?.version, version);
    return schema.parse(json);
  } catch (error) {
    const reason = error instanceof z.ZodError ? `"${error.issues[0].path.join('.')}" is not valid` : messageOf(error);
    throw new InputError(`cannot read ${path}: ${reason}`);
  }
}

export function readDescription(folder: string, name = 'run.json'): Description {
  return readLogJson(join(folder, name), RUN_LOG_VERSION, runSchema);
}

function parseRow(cells: Readonly<Record<string, string>>, place: string): MetricsRow {
  const missing = REQUIRED.find((name) => !cells[name]);
  if (missing) throw new InputError(`${place}: no value in the column "${missing}"`);
  const given = METRICS.filter((name) => cells[name]);
  return Object.fromEntries(given.map((name) => [name, numberIn(cells, name, place)])) as MetricsRow;
}

/** From OUT/logs/NAME to OUT/checkpoints/NAME, or back. */
export function counterpart(folder: string, from: string, to: string): string | undefined {
  const whole = resolve(folder);
  return basename(dirname(whole)) === from ? join(folder, '..', '..', to, basename(whole)) : undefined;
}

/** The log folder of the run with these checkpoints, if it is where training put it. */
export function logsBeside(checkpoints: string): string | undefined {
  const logs = counterpart(checkpoints, 'checkpoints', 'logs');
  return logs !== undefined && existsSync(join(logs, 'run.json')) ? logs : undefined;
}

/** What a checkpoint says of how it was made. */
export interface Provenance {
  /** As it was resolved then; a later release may know more keys. */
  readonly config: object;
  /** The `--from` that started the run. */
  readonly from?: string;
  readonly start?: RunStart;
}

/** How a checkpoint was made, or `undefined` if it is gone or damaged. */
export function provenanceOf(checkpoints: string, iteration: number): Provenance | undefined {
  try {
    return readManifest<Provenance>(join(checkpoints, String(iteration))).details;
  } catch {
    return undefined;
  }
}

function startBeside(logs: string): RunLog['from'] {
  const checkpoints = counterpart(logs, 'logs', 'checkpoints');
  const provenance = checkpoints && provenanceOf(checkpoints, runIterations(checkpoints)[0]);
  return provenance ? (provenance.from ?? null) : undefined;
}

/** Reads `logs/NAME`. A run that has not finished an iteration has no rows. */
export function readRunLog(folder: string): RunLog {
  const [runFile, metricsFile] = [join(folder, 'run.json'), join(folder, 'metrics.csv')];
  if (!existsSync(runFile)) {
    const reason = existsSync(folder) ? 'it has no run.json' : 'no such folder';
    throw new InputError(`${folder} is not a run's log folder, such as logs/default: ${reason}`);
  }
  const table = existsSync(metricsFile) ? readCsv(metricsFile, METRICS) : [];
  const rows = table.map((cells, index) => parseRow(cells, `${metricsFile}, row ${index + 1}`));
  const { from = startBeside(folder), ...run } = readDescription(folder);
  const arenaSettings = table.map((cells, index) => [
    rows[index].iteration,
    { ...arenaSettingsOf(run.config), ...arenaSettingsFrom((key) => cells[`arena_${key}`] || undefined) },
  ]);
  rows.sort((a, b) => a.iteration - b.iteration);
  return { ...run, from, rows, arenaSettings: Object.fromEntries(arenaSettings) };
}

/** metrics.csv gets columns for the arena's settings only if some row's differ from the config's. */
export function writeRunLog(folder: string, { rows, arenaSettings, ...run }: RunLog): void {
  const usual = arenaSettingsOf(run.config);
  const mixed = rows.some(({ iteration }) =>
    ARENA_SETTING_KEYS.some((key) => arenaSettings[iteration][key] !== usual[key]),
  );
  const marked = rows.map((row) => ({
    ...row,
    ...Object.fromEntries(ARENA_SETTING_KEYS.map((key) => [`arena_${key}`, arenaSettings[row.iteration][key]])),
  }));
  const metrics = rows.some(({ promoted }) => promoted !== undefined) ? METRICS : USUAL_METRICS;
  writeAtomically(join(folder, 'run.json'), `${JSON.stringify({ version: RUN_LOG_VERSION, ...run }, null, 2)}\n`);
  writeAtomically(
    join(folder, 'metrics.csv'),
    formatCsv([...metrics, ...(mixed ? ARENA_SETTING_COLUMNS : [])], marked),
  );
}

/** The columns that some runs, or some releases, do not measure. */
type Optional =
  | Extract<Metric, `${'search' | 'total' | 'recent' | 'gate'}_${string}` | `${string}_loss`>
  | 'promoted'
  | 'policy_entropy'
  | 'gradient_norm';

/** One row of metrics.csv. */
export type Metrics = Readonly<Record<Exclude<Metric, Optional>, number> & Partial<Record<Optional, number>>>;
