// What a new run starts from: random weights or a model's, and perhaps more of that model's checkpoint.
import { resolve } from 'node:path';
import { bytesOf, checksumOf } from '../base/bytes.ts';
import { InputError, located, quote, unlessRefused } from '../base/errors.ts';
import type { Difference } from '../config/differences.ts';
import { type Config, valueAt } from '../config/schema.ts';
import type { Rules } from '../env/rules.ts';
import type { Model } from '../model/model.ts';
import { weightsUnder } from '../model/model.ts';
import { OWN_TYPE, storedType } from '../model/networks/own.ts';
import { freshState, type OptimizerState } from '../model/optimizer.ts';
import { checkpointOf } from '../store/checkpoint.ts';
import { loadModel, shippedModel } from '../store/models.ts';
import { KEEPABLE, type Keepable, type Provenance, type RunLog, type RunStart } from '../store/run-log.ts';
import { conditionAt } from './schedule.ts';

const SHIPPED = 'shipped';

export interface StartChoice {
  /** A checkpoint, an export or `shipped`, whose weights a new run starts from. */
  readonly from?: string;
  /** What else it takes from that checkpoint. */
  readonly keep?: readonly Keepable[];
}

export interface LoadedStart {
  readonly model: Model;
  readonly optimizer: OptimizerState;
  readonly replay?: Int32Array;
  readonly record: StartRecord;
}

/** What a run stores of where it began. */
export type StartRecord = Pick<Provenance, 'from' | 'start'>;

/** The value of --from as a run records it. */
export function placeOfStart(from: string, folder = '.'): string {
  return from.toLowerCase() === SHIPPED ? SHIPPED : resolve(folder, from);
}

export function startingModel(from: string, rules: Rules, warn: (message: string) => void): Model {
  return located('--from', () => (placeOfStart(from) === SHIPPED ? shippedModel(rules) : loadModel(from, warn)));
}

export function identityOf({ info, weights }: Model): NonNullable<RunStart['model']> {
  return { ...info.run, rules: info.rules, weightsChecksum: checksumOf(bytesOf(weights)) };
}

/** The parts that --keep names, in a fixed order and each once. */
export function keptParts({ from, keep = [] }: StartChoice): Keepable[] {
  const unknown = keep.find((part) => !KEEPABLE.includes(part));
  if (unknown !== undefined) throw new InputError(`--keep takes ${KEEPABLE.join(' and ')}, not ${quote(unknown)}`);
  if (keep.length > 0 && from === undefined)
    throw new InputError('--keep needs --from, the checkpoint to keep it from');
  return KEEPABLE.filter((part) => keep.includes(part));
}

type Recorded = Pick<RunLog, 'from' | 'start'>;

function isSameModel(recorded: Recorded, from: string | undefined, rules: Rules): boolean {
  if (from === undefined || !recorded.from) return from === undefined && !recorded.from;
  if (placeOfStart(from) === recorded.from) return true;
  // The model may have moved with the project.
  const model = unlessRefused(() => startingModel(from, rules, () => {}));
  return model !== undefined && identityOf(model).weightsChecksum === recorded.start?.model?.weightsChecksum;
}

/** How the start that a run has recorded differs from the one that is asked for. */
export function startDifferences(recorded: Recorded, choice: StartChoice, { rules }: Config): Difference[] {
  const differ = (path: string, was?: string | null, now?: string): Difference[] => [
    { path, was: was || 'not given', now: now || 'not given' },
  ];
  const { from } = choice;
  if (!isSameModel(recorded, from, rules)) return differ('--from', recorded.from, from && placeOfStart(from));
  const [kept, keep] = [recorded.start?.kept ?? [], keptParts(choice)].map(String);
  return kept === keep ? [] : differ('--keep', kept, keep);
}

function requireSameShape(from: string, model: Model, config: Config): void {
  // Layers of a user's own are compared once their module has run.
  if (model.info.network.layers && storedType(config.network.type) === OWN_TYPE) return;
  const isBuiltIn = !model.info.network.layers && storedType(config.network.type) !== OWN_TYPE;
  const differences = ['network.type', ...(isBuiltIn ? ['network.width', 'network.depth'] : [])]
    .filter((key) => valueAt(model.info, key) !== valueAt(config, key))
    .map((key) => `${key} is ${valueAt(model.info, key)} there and ${valueAt(config, key)} here`);
  if (differences.length === 0) return;
  throw new InputError(
    `--from ${from} does not fit this config: ${differences.join('; ')}. A key that the config leaves out follows the model`,
  );
}

export function loadStart(
  from: string,
  kept: readonly Keepable[],
  config: Config,
  warn: (message: string) => void,
): LoadedStart {
  const model = startingModel(from, config.rules, warn);
  requireSameShape(from, model, config);
  if (model.info.rules !== config.rules) {
    const both = `${from} was trained for the ${model.info.rules} rules, and this run has the ${config.rules} ones`;
    if (kept.length > 0) throw new InputError(`--keep: ${both}, so only its weights can be used`);
    warn(both);
  }
  const checkpoint = kept.length > 0 ? located('--keep', () => checkpointOf(from, model)) : undefined;
  if (checkpoint && kept.includes('buffer')) {
    const { attributes } = conditionAt(checkpoint.config as Config, model.info.run.iteration);
    if (attributes !== conditionAt(config, 1).attributes)
      throw new InputError('--keep buffer: its targets are for another stage of a curriculum than this run begins in');
  }
  return {
    model,
    optimizer:
      checkpoint && kept.includes('optimizer') ? checkpoint.optimizer : freshState(weightsUnder(config.rules, model)),
    replay: kept.includes('buffer') ? checkpoint?.replay : undefined,
    record: { from: placeOfStart(from), start: { kept: [...kept], model: identityOf(model) } },
  };
}
