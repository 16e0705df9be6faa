import { InputError, quote } from '../env/errors.ts';
import type { Seat } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { hasFusedKernel } from '../model/fused.ts';
import type { Model } from '../model/model.ts';
import type { Opponent } from './levels.ts';

/** What a copy of the play page offers. It is written into its index.html. */
export interface Site {
  /** One for each rule set on offer; the page opens on the first. */
  readonly models: readonly {
    readonly rules: Rules;
    /** Where its model.json, weights.bin and book.bin are, relative to the page. */
    readonly folder: string;
    readonly about: string;
  }[];
  readonly opponents: readonly Opponent[];
  readonly opening: { readonly opponent: string; readonly computer?: Seat };
}

/** Browsers get the fused kernel alone, as TF.js would multiply the download. */
export function requireWebNetwork(model: Model): Model {
  if (hasFusedKernel(model)) return model;
  throw new InputError(
    `the ${quote(model.info.network.type)} network does not run in a browser, as it has no fused kernel`,
  );
}
