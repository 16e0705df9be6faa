// `quarto-zero/browser` has no model inside. A `bot` export writes its own module in place of this one.
import { InputError } from '../../base/errors.ts';
import type { Rules } from '../../env/rules.ts';
import type { DownloadedModel } from '../download.ts';

/** A model that is not yet loaded. */
export interface ModelSource {
  rules(): Rules | Promise<Rules>;
  /** A `bot` export of a network without a kernel brings the code of a worker with TF.js. */
  load(): Promise<DownloadedModel & { readonly worker?: string }>;
}

export const INSIDE: ModelSource = {
  rules: () => 'standard',
  load() {
    throw new InputError('the "network" level and `predict` need a model; give `loadBot` the URL of an export');
  },
};
