import { InputError, located } from '../../base/errors.ts';
import type { Evaluator } from '../../mcts/evaluator.ts';
import { decodeExport } from '../../model/formats/tfjs-file.ts';
import { kernelEvaluator, needsTensors } from '../../model/kernels.ts';
import { snapshotOf } from '../../model/model.ts';
import { answer } from '../../play/service.ts';
import { describeOrigin, type SiteModel } from '../../play/site.ts';
import type { PlayerResources } from '../../players/built-in.ts';
import type { Solver } from '../../solver/solver.ts';
import { serve } from '../connection.ts';
import { download, downloadModel } from '../download.ts';
import { webSolver } from '../solver.ts';
import type { TensorScope } from './tensors.ts';

async function loadEvaluator({ folder, stamp, about }: SiteModel): Promise<Evaluator> {
  const { address, json, weights } = await downloadModel(`${folder}?v=${stamp}`);
  const model = located(address, () => decodeExport(json, weights));
  if (describeOrigin(model.info) !== about) {
    throw new InputError('the site now has another model than this page names; reload the page');
  }
  if (!needsTensors(model.info.network)) return kernelEvaluator(snapshotOf(model));
  const scope = globalThis as unknown as Required<TensorScope>;
  // Beside this worker, with its stamp.
  const [script, binary] = [`tensors.js${location.search}`, 'tfjs-backend-wasm-simd.wasm'].map(
    (name) => new URL(`tensors/${name}`, location.href),
  );
  if (!('tensorEvaluator' in globalThis)) {
    // Unlike `download`, neither `importScripts` nor TF.js gives up on a silent server. They find these in the cache.
    await Promise.all([script, binary].map(download));
    scope.importScripts(script.href);
  }
  return scope.tensorEvaluator(snapshotOf(model));
}

async function loadSolver({ folder, stamp }: SiteModel): Promise<Solver> {
  const book = await download(new URL(`book.bin?v=${stamp}`, folder));
  return located(`${folder}book.bin`, () => webSolver(book));
}

function resourcesFor(model: SiteModel): PlayerResources {
  const evaluators: Partial<Record<string, Promise<Evaluator>>> = {};
  let solver: Promise<Solver> | undefined;
  function evaluator(kind: 'net' | 'zero' = 'net'): Promise<Evaluator> {
    // A site that offers Zero has its model for each rule set.
    evaluators[kind] ??= loadEvaluator(kind === 'zero' ? (model.zero as SiteModel) : model);
    return evaluators[kind];
  }
  return { evaluator, solver: () => (solver ??= loadSolver(model)) };
}

// The models' folders are absolute. Only one rule set's resources are held at a time.
serve((models: readonly SiteModel[]) => {
  let held: { readonly rules: string; readonly resources: PlayerResources } | undefined;
  return {
    answer(request) {
      const { rules } = 'request' in request ? request.request : request.position;
      const model = models.find((each) => each.rules === rules);
      if (!model) throw new InputError(`this page does not offer the ${rules} rules`);
      if (held?.rules !== rules) held = { rules, resources: resourcesFor(model) };
      return answer(request, held.resources);
    },
  };
});
