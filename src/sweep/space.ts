// The points of a grid and of a random search. A point is a value for each of the searched keys.
import { z } from 'zod';
import { InputError, quote } from '../base/errors.ts';
import { createRandom, pick, type Random } from '../base/random.ts';
import { isParam, type Setting, schemaOf } from '../config/keys.ts';
import { MAX_TRIALS } from './file.ts';

export type Point = readonly Setting[];

const SIGNIFICANT_DIGITS = 3;
/** A small space may have fewer points than were asked for. */
const DRAWS_PER_POINT = 50;

const RANGE = z
  .strictObject({ min: z.number(), max: z.number(), log: z.boolean().default(false) })
  .refine(({ min, max, log }) => min <= max && (!log || min > 0));

function isChoice(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0;
}

export function requireFewTrials(place: string, trials: number): void {
  if (trials > MAX_TRIALS) throw new InputError(`${place}: a sweep may have at most ${MAX_TRIALS} trials`);
}

/** Each axis holds a list of values. */
export function gridPoints(axes: readonly Setting[]): Point[] {
  let points: Point[] = [[]];
  for (const axis of axes) {
    const { path, value: values, origin } = axis;
    if (!isChoice(values)) throw new InputError(`${origin}: ${quote(path)} needs a list of values, such as [1, 2]`);
    requireFewTrials(origin, points.length * values.length);
    points = points.flatMap((point) => values.map((value) => [...point, { ...axis, value }]));
  }
  return points;
}

/** Values that an axis can take whatever the draw: its whole list, or the ends of its range. */
export function extremesOf(axis: Setting): Setting[] {
  if (isChoice(axis.value)) return axis.value.map((value) => ({ ...axis, value }));
  const { min, max } = rangeOf(axis);
  return [min, max].map((value) => ({ ...axis, value }));
}

function rangeOf({ path, value, origin }: Setting): z.output<typeof RANGE> {
  const { data } = RANGE.safeParse(value);
  if (data) return data;
  throw new InputError(
    `${origin}: ${quote(path)} needs a list of values, or a range such as { min: 1, max: 9 } with min at most max; ` +
      '"log: true" needs min above 0',
  );
}

function isWhole({ path }: Setting, ends: readonly number[]): boolean {
  // A module's params have no schema.
  if (isParam(path)) return ends.every(Number.isInteger) && ends[1] - ends[0] > 1;
  const schema = schemaOf(path);
  return schema !== undefined && z.toJSONSchema(schema).type === 'integer';
}

function samplerOf(axis: Setting): (random: Random) => unknown {
  const { value } = axis;
  if (isChoice(value)) return (random) => pick(random, value);
  const { min, max, log } = rangeOf(axis);
  const whole = isWhole(axis, [min, max]);
  const top = whole ? max + 1 : max;
  // A range such as 0.9990 to 0.9999 needs more digits to tell its values apart.
  const digits = Math.min(15, SIGNIFICANT_DIGITS + Math.max(0, Math.floor(Math.log10(max / (max - min)) || 0)));
  return (random) => {
    const drawn = log ? min * (top / min) ** random() : min + (top - min) * random();
    return Math.min(max, Math.max(min, whole ? Math.floor(drawn) : Number(drawn.toPrecision(digits))));
  };
}

/** Distinct points. A higher count keeps the earlier ones, so a search can be extended. */
export function randomPoints(axes: readonly Setting[], count: number, seed: number): Point[] {
  const samplers = axes.map(samplerOf);
  const points = new Map<string, Point>();
  for (let draw = 0; points.size < count && draw < count * DRAWS_PER_POINT; draw++) {
    const point = axes.map((axis, index) => ({
      ...axis,
      value: samplers[index](createRandom(seed, 'sweep', axis.path, draw)),
    }));
    points.set(JSON.stringify(point), point);
  }
  return [...points.values()];
}
