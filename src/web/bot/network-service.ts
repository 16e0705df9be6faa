// What a worker without the solver does: it plays the simple levels and, given a model, the network's.
import { located } from '../../base/errors.ts';
import { createRandom } from '../../base/random.ts';
import { type Rules, requireSameRules } from '../../env/rules.ts';
import type { Evaluator } from '../../mcts/evaluator.ts';
import { decodeExport } from '../../model/formats/tfjs-file.ts';
import type { Model } from '../../model/model.ts';
import { builtInPlayer } from '../../players/built-in.ts';
import { predictWith } from '../../players/search.ts';
import { serve } from '../connection.ts';
import type { DownloadedModel } from '../download.ts';

function lacking(): never {
  throw new Error('this worker cannot answer that');
}

export function serveNetwork(evaluatorOf: (model: Model) => Evaluator | Promise<Evaluator>): void {
  serve(async ({ model: files, rules }: { readonly model?: DownloadedModel; readonly rules?: Rules }) => {
    const model = files && located(files.address, () => decodeExport(files.json, files.weights));
    const loaded = model && (await located(files.address, () => evaluatorOf(model)));
    const evaluator = (): Evaluator => loaded ?? lacking();
    return {
      greeting: model && requireSameRules(model.info.rules, rules),
      async answer(request) {
        if (request.kind === 'predict') return predictWith(evaluator(), request.position);
        if (request.kind !== 'move') return lacking();
        const player = await builtInPlayer(request.spec, { evaluator, solver: lacking });
        return player.act(request.position, createRandom(request.seed));
      },
    };
  });
}
