// The sweep file's own shape. The config keys inside it are checked where configs are.
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { InputError, quote } from '../base/errors.ts';
import { readYaml, type YamlFile } from '../config/yaml.ts';

export const MAX_TRIALS = 1000;

const MAPPING = { error: 'must be a set of keys and values' };
const COUNT = { error: `must be a whole number from 1 to ${MAX_TRIALS}` };
const SEED = { error: 'must be a whole number from 0' };

const keys = z.record(z.string(), z.unknown(), MAPPING).nullish();
const base = z.string({ error: "must be a config's name or file" }).optional();
const [from, keep] = [z.unknown().optional(), z.unknown().optional()];
const count = z.int(COUNT).min(1, COUNT).max(MAX_TRIALS, COUNT);
const seed = z.int(SEED).min(0, SEED);

const VARIANT = z.strictObject({ base, set: keys, from, keep }, MAPPING);
const RANDOM = z.strictObject({ count, seed: seed.default(1), keys: keys.unwrap().unwrap() }, MAPPING);
const SWEEP = z.strictObject(
  {
    base,
    from,
    keep,
    set: keys,
    seeds: z
      .union([count, z.array(seed).min(1, { error: 'must not be empty' })], {
        error: `must be a count from 1 to ${MAX_TRIALS}, or a list of seeds`,
      })
      .default(3),
    iterations: z.unknown().optional(),
    minutes: z.number({ error: 'must be a number' }).positive({ error: 'must be above 0' }).optional(),
    variants: z.record(z.string(), VARIANT.nullable(), { error: 'must be names, each with "base" or "set"' }).nullish(),
    grid: keys,
    random: RANDOM.nullish(),
  },
  MAPPING,
);

export interface SweepFile extends z.output<typeof SWEEP>, Pick<YamlFile, 'placeOf'> {
  readonly file: string;
}

export function readSweepFile(file: string): SweepFile {
  const { data, placeOf } = readYaml(file);
  const { data: sweep, error } = SWEEP.safeParse(data);
  if (sweep) return { ...sweep, file, placeOf };
  // A mistyped key also leaves a required one missing, and is the better thing to hear about.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const path = issue.path.map(String);
  if (issue.code !== 'unrecognized_keys') {
    const place = placeOf(path.filter((_, index) => typeof issue.path[index] === 'string'));
    throw new InputError(`${place}: ${path.length > 0 ? quote(path.join('.')) : 'a sweep'} ${issue.message}`);
  }
  const [key] = issue.keys;
  const known = Object.keys((path.length === 0 ? SWEEP : path[0] === 'random' ? RANDOM : VARIANT).shape);
  throw new InputError(
    `${placeOf([...path, key])}: unknown key ${quote(key)}. Did you mean "${closest(key.slice(0, 100), known)}"? ` +
      `The keys here are ${known.join(', ')}.`,
  );
}
