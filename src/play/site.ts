import type { Seat } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import type { ModelInfo } from '../model/model.ts';
import type { Opponent } from './levels.ts';

/** How the next game begins. */
export interface Settings {
  /** One of the site's opponents, or `PERSON`. */
  readonly opponent: string;
  /** The computer's seat. */
  readonly computer: Seat;
  readonly rules: Rules;
}

export interface SiteModel {
  readonly rules: Rules;
  /** Where its model.json, weights.bin and book.bin are, relative to the page. */
  readonly folder: string;
  /** A hash of those files. It goes in their addresses, so that no cache answers with earlier ones. */
  readonly stamp: string;
  readonly about: string;
  /** The model of `zero` opponents, whose folder has no book. */
  readonly zero?: SiteModel;
}

/** What a copy of the play page offers. It is written into its index.html. */
export interface Site {
  /** One for each rule set on offer; a first visit opens on the first. */
  readonly models: readonly SiteModel[];
  /** A first visit opens on the first. */
  readonly opponents: readonly Opponent[];
  /** What the command line asked for. It overrules what a browser remembers, once for each `id`. */
  readonly request?: { readonly id: string; readonly settings: Partial<Settings> };
}

/** Where a model came from, as the page's footer says it. */
export function describeOrigin({ network, rules, run, selfPlayOnly }: ModelInfo): string {
  const origin = `run "${run.name}" (seed ${run.seed}, iteration ${run.iteration}, ${run.games} games)`;
  const caveat = selfPlayOnly ? '' : ', not from self-play alone';
  return `${network.type} network of ${origin}${caveat}; ${rules} rules`;
}

export function describeModel(info: ModelInfo): string {
  return `${describeOrigin(info)}; encoding ${info.encoding}`;
}
