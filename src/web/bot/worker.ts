// Plays the levels that need no solver. It is built without the solver's WebAssembly.
import { createRandom } from '../../base/random.ts';
import { fusedEvaluator } from '../../model/kernels.ts';
import { builtInPlayer } from '../../players/built-in.ts';
import { serve } from '../connection.ts';
import type { DownloadedModel } from '../download.ts';
import { webModel } from '../model.ts';

function noSolver(): never {
  throw new Error('this worker has no solver');
}

serve((files: DownloadedModel) => {
  const model = webModel(files);
  const evaluator = fusedEvaluator(model);
  return {
    greeting: model.info.rules,
    async answer(question) {
      if (question.kind !== 'move') return noSolver();
      const player = await builtInPlayer(question.blueprint, { evaluator: () => evaluator, solver: noSolver });
      return player.act(question.position, createRandom(question.seed));
    },
  };
});
