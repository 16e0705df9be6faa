// `quarto-zero/browser` has no model inside. A `bot` export writes its own module in place of this one.
import { InputError } from '../../base/errors.ts';
import type { ModelSource } from './bot.ts';

export const INSIDE: ModelSource = {
  rules: () => 'standard',
  load() {
    throw new InputError('the "network" level and `predict` need a model; give `loadBot` the URL of an export');
  },
};
