// The kinds of setting, each with its limits, its default and its documentation.

import { z } from 'zod';

export function whole(min: number, max: number, fallback: number, description: string): z.ZodDefault<z.ZodNumber> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z
    .number({ error })
    .int({ error })
    .min(min, { error })
    .max(max, { error })
    .default(fallback)
    .describe(description);
}

export function real(min: number, max: number, fallback: number, description: string): z.ZodDefault<z.ZodNumber> {
  const error = `must be a number from ${min} to ${max}`;
  return z.number({ error }).min(min, { error }).max(max, { error }).default(fallback).describe(description);
}

export function flag(fallback: boolean, description: string): z.ZodDefault<z.ZodBoolean> {
  return z.boolean({ error: 'must be true or false' }).default(fallback).describe(description);
}

/** A choice among names, of which the first is the default. */
export function oneOf<const T extends string>(names: readonly T[], description: string): z.ZodDefault<z.ZodType<T, T>> {
  const choice: z.ZodType<T, T> = z.enum(names, { error: `must be one of ${names.join(', ')}` });
  return choice.default(names[0] as never).describe(description);
}
