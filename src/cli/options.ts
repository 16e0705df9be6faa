import type { Argv } from 'yargs';
import { InputError, quote, requireInteger } from '../env/errors.ts';
import { parseRules, type Rules } from '../env/rules.ts';

/** Adds one command. Its handler imports what it needs when it runs, which keeps every start quick. */
export type Command = (parser: Argv) => void;

interface Option<T> {
  readonly type: 'string';
  readonly requiresArg: true;
  readonly describe: string;
  readonly coerce: (text: string | string[]) => T;
}

/** An option with a value. Given twice, the last one counts. */
export function option<T>(describe: string, parse: (text: string) => T): Option<T> {
  return { type: 'string', requiresArg: true, describe, coerce: (text) => parse(String([text].flat().at(-1))) };
}

export function textOption(describe: string): Option<string> {
  return option(describe, (text) => text);
}

function parseNumber(flag: string, text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) {
    throw new InputError(`--${flag} must be a number, not ${quote(text)}`);
  }
  return Number(text);
}

export function integerOption(flag: string, min: number, max: number, describe: string): Option<number> {
  return option(describe, (text) => requireInteger(`--${flag}`, parseNumber(flag, text), min, max));
}

export function positiveOption(flag: string, max: number, describe: string): Option<number> {
  return option(describe, (text) => {
    const value = parseNumber(flag, text);
    if (value <= 0 || value > max) throw new InputError(`--${flag} must be above 0 and at most ${max}, not ${text}`);
    return value;
  });
}

export const rulesOption: Option<Rules> = option('standard (the default) or advanced', parseRules);
export const seedOption = integerOption('seed', 0, Number.MAX_SAFE_INTEGER, 'Fixes every random choice');
export const workersOption = integerOption('workers', 1, 256, 'Worker threads (default: one per core)');
export const moveTimeOption = positiveOption(
  'move-time',
  86_400,
  'Seconds that a cmd: player has for an answer (default: 10)',
);
