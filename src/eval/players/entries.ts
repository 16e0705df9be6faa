// Who takes part in an evaluation, a match or a tournament, and under what name.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, quote } from '../../base/errors.ts';
import { runIterations } from '../../store/checkpoint-files.ts';
import { findRun } from '../../store/run-names.ts';
import { isModelPath, isPlayerSpec } from './player-spec.ts';

const MAX_NAME_LENGTH = 200;

export interface Entrant {
  readonly name: string;
  readonly spec: string;
  /** For one of the checkpoints that a run's folder stands for. */
  readonly checkpoint?: { readonly run: string; readonly iteration: number };
}

function specOf(player: string, simulations: number): string {
  return isModelPath(player) ? `net:${simulations}:${player}` : player;
}

/** Whether the text is NAME=PLAYER. Commands hold "=" too, and so do the folders of a sweep's runs. */
function hasName(text: string): boolean {
  const isInRun = findRun(/[\\/]/.test(text) ? dirname(text) : text) !== undefined;
  return text.includes('=') && !isPlayerSpec(text) && !existsSync(text) && !isInRun;
}

/** Reads PLAYER or NAME=PLAYER as one player, so a run's folder stands for its best checkpoint. */
export function parseEntrant(text: string, simulations: number): Entrant {
  if (!hasName(text)) return { name: text, spec: specOf(text, simulations) };
  const name = text.slice(0, text.indexOf('=')).trim();
  if (name === '' || name.length > MAX_NAME_LENGTH) {
    throw new InputError(`${quote(text)} needs a name of 1 to ${MAX_NAME_LENGTH} characters before its "="`);
  }
  return { name, spec: specOf(text.slice(text.indexOf('=') + 1).trim(), simulations) };
}

/** Chooses among a run's iterations, which ascend. */
export type Sampling = (iterations: readonly number[]) => number[];

export function everyNth(step: number): Sampling {
  return (iterations) => iterations.filter((iteration) => iteration % step === 0 || iteration === iterations.at(-1));
}

/** At most `count`, evenly spread from the first to the last. */
export function spread(count: number): Sampling {
  return (iterations) => {
    const place = (nth: number): number => Math.round((nth * (iterations.length - 1)) / (count - 1));
    return [...new Set(Array.from({ length: count }, (_, nth) => iterations[place(nth)]))];
  };
}

/** As `parseEntrant`, but a run's folder without a name stands for a sample of its checkpoints. */
export function entriesOf(text: string, simulations: number, sample: Sampling): Entrant[] {
  const run = isModelPath(text) ? findRun(text) : undefined;
  if (run === undefined) return [parseEntrant(text, simulations)];
  return sample(runIterations(run)).map((iteration) => {
    const name = join(run, String(iteration));
    return { name, spec: `net:${simulations}:${name}`, checkpoint: { run, iteration } };
  });
}
