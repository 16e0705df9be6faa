import { homedir } from 'node:os';
import type { Argv, Options, PositionalOptions } from 'yargs';
import { InputError, quote, requireInteger } from '../base/errors.ts';
import { MAX_MOVE_TIME, MAX_SEED, MAX_WORKERS } from '../base/limits.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { DEFAULT_MOVE_TIME } from '../eval/defaults.ts';

/** Adds one command to the parser. */
export type Command = (parser: Argv) => void;

type CamelCase<Name> = Name extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<Tail>}` : Name;

type ValueOf<Declared> = Declared extends { coerce: (text: never) => infer Parsed }
  ? Parsed
  : Declared extends { type: 'boolean' }
    ? boolean
    : Declared extends { array: true }
      ? readonly string[]
      : string;

/** What the parser makes of a command's declared options. */
export type Flags<Declared> = {
  readonly [Name in keyof Declared as CamelCase<Name>]:
    | ValueOf<Declared[Name]>
    | (Declared[Name] extends { demandOption: true } ? never : undefined);
};

/** The options that `usage` names, as in "move <player> [position]", are positional. */
export function defineCommand<Declared extends Readonly<Record<string, Options>>>(
  usage: string,
  about: string,
  options: Declared,
  run: (flags: Flags<Declared>) => Promise<void>,
): Command {
  const positionals = usage.match(/\w+/g)?.slice(1) ?? [];
  function declare(parser: Argv): void {
    for (const [name, declared] of Object.entries(options)) {
      if (positionals.includes(name)) parser.positional(name, declared as PositionalOptions);
      else parser.option(name, declared);
    }
  }
  return (parser) => parser.command(usage, about, declare, (flags) => run(flags as Flags<Declared>));
}

export interface ValueOption<T> {
  readonly type: 'string';
  readonly requiresArg: true;
  readonly describe: string;
  readonly coerce: (text: string | string[]) => T;
}

/** An option with a value. Given twice, the last one counts. */
export function option<T>(describe: string, parse: (text: string) => T): ValueOption<T> {
  return { type: 'string', requiresArg: true, describe, coerce: (text) => parse(String([text].flat().at(-1))) };
}

/** A path or a name. */
export function textOption(describe: string): ValueOption<string> {
  return option(describe, (text) => {
    if (text === '-') throw new InputError('"-" names no file; write /dev/stdin or /dev/stdout');
    // A shell leaves the tilde of "--out=~/runs" as it is.
    return text.replace(/^~(?=\/)/, homedir);
  });
}

function parseNumber(flag: string, text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) {
    throw new InputError(`--${flag} must be a number, not ${quote(text)}`);
  }
  return Number(text);
}

export function integerOption(flag: string, min: number, max: number, describe: string): ValueOption<number> {
  return option(describe, (text) => {
    if (/\.000$/.test(text)) throw new InputError(`--${flag} must be written in digits alone, not as ${quote(text)}`);
    return requireInteger(`--${flag}`, parseNumber(flag, text), min, max);
  });
}

export function positiveOption(flag: string, max: number, describe: string): ValueOption<number> {
  return option(describe, (text) => {
    const value = parseNumber(flag, text);
    if (value <= 0 || value > max) throw new InputError(`--${flag} must be above 0 and at most ${max}, not ${text}`);
    return value;
  });
}

export const rulesOption: ValueOption<Rules> = option('standard (the default) or advanced', parseRules);
export const seedOption = integerOption('seed', 0, MAX_SEED, 'Fixes every random choice');
export const workersOption = integerOption('workers', 1, MAX_WORKERS, 'Worker threads (default: one per core)');
export const moveTimeOption = positiveOption(
  'move-time',
  MAX_MOVE_TIME,
  `Seconds that a cmd: player has for an answer (default: ${DEFAULT_MOVE_TIME})`,
);

/** For the commands that always resume. `arena` and `tournament` need the flag, so people type it here too. */
export const alwaysResumesOption = {
  type: 'boolean',
  describe: 'Changes nothing: the same command always resumes',
  coerce(resume: boolean): boolean {
    if (!resume) throw new InputError('this command always resumes; to start afresh, give it another name or place');
    return resume;
  },
} as const;
