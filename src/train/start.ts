// What a new run starts from: random weights or a model's, and perhaps more of that model's checkpoint.
import { join, sep } from 'node:path';
import { bytesOf, checksumOf } from '../base/bytes.ts';
import { InputError, located, unlessRefused } from '../base/errors.ts';
import type { Difference } from '../config/differences.ts';
import { KEY_PATHS } from '../config/keys.ts';
import { type Config, SHIPPED, valueAt } from '../config/schema.ts';
import { exactStart, type StoredRun, storedConfig, storedStart } from '../config/stored.ts';
import { type Model, weightsUnder } from '../model/model.ts';
import { OWN_TYPE, storedType } from '../model/networks/own.ts';
import { freshState, type OptimizerState } from '../model/optimizer.ts';
import { checkpointOf } from '../store/checkpoint.ts';
import { loadModel, shippedModel } from '../store/models.ts';
import type { RunStart } from '../store/run-log.ts';
import { parseRunName } from '../store/run-names.ts';
import { conditionAt } from './schedule.ts';

type StartKeys = Pick<Config, 'from' | 'keep' | 'rules'>;

export interface LoadedStart {
  readonly model: Model;
  readonly optimizer: OptimizerState;
  readonly replay?: Int32Array;
  /** What the run stores of where it began. */
  readonly start: RunStart;
}

/** A bare run means its best checkpoint, but only its latest is sure to have something to keep. */
export function startingPath({ from, keep }: StartKeys): string {
  const name = parseRunName(from, keep.length > 0 ? 'latest' : 'best');
  return name && 'run' in name ? join(name.run, name.alias) : from;
}

export function startingModel(keys: StartKeys, warn: (message: string) => void = () => {}): Model {
  return located('--from', () =>
    keys.from === SHIPPED ? shippedModel(keys.rules) : loadModel(startingPath(keys), warn),
  );
}

export function identityOf({ info, weights }: Model): NonNullable<RunStart['model']> {
  return { ...info.run, rules: info.rules, weightsChecksum: checksumOf(bytesOf(weights)) };
}

/** How the start that a run in `folder` has stored differs from the config's. */
export function startDifferences(run: StoredRun, folder: string, config: Config): Difference[] {
  const [stored, { keep = [] }] = [storedStart(run, folder), storedConfig(run)];
  const differ = (path: string, was: string, now: string): Difference[] =>
    was === now ? [] : [{ path, was: was || 'not given', now: now || 'not given' }];
  function isSameModel(): boolean {
    const model = config.from === '' ? undefined : unlessRefused(() => startingModel(config));
    // The model may have moved with the project.
    if (model) return identityOf(model).weightsChecksum === run.start?.model?.weightsChecksum;
    // The name of a run that has been deleted no longer leads to its checkpoints, and a resume does not need them.
    const [, ...names] = stored.split(`${sep}checkpoints${sep}`);
    return names.length > 0 && config.from.endsWith(sep + names.at(-1));
  }
  const isSame = [stored, exactStart(run, folder)].includes(config.from) || isSameModel();
  return isSame ? differ('--keep', keep.join(), config.keep.join()) : differ('--from', stored, config.from);
}

function requireSameShape({ info }: Model, config: Config): void {
  const isOwn = storedType(config.network.type) === OWN_TYPE;
  // Layers of a user's own are compared once their module has run.
  if (info.network.layers && isOwn) return;
  const keys = info.network.layers || isOwn ? ['type'] : Object.keys(info.network);
  const differences = keys
    .map((key) => `network.${key}`)
    .filter((path) => KEY_PATHS.includes(path) && valueAt(info, path) !== valueAt(config, path))
    .map((path) => `${path} is ${valueAt(info, path)} there and ${valueAt(config, path)} here`);
  if (differences.length === 0) return;
  throw new InputError(
    `--from ${config.from} does not fit this config: ${differences.join('; ')}. A key that the config leaves out follows the model`,
  );
}

/** What the config's `from` and `keep` give a new run; `undefined` if it starts from random weights. */
export function loadStart(config: Config, warn: (message: string) => void): LoadedStart | undefined {
  const { from, keep, rules } = config;
  if (from === '') return undefined;
  const model = startingModel(config, warn);
  requireSameShape(model, config);
  if (model.info.rules !== rules) {
    const both = `${from} was trained for the ${model.info.rules} rules, and this run has the ${rules} ones`;
    if (keep.length > 0) throw new InputError(`--keep: ${both}, so only its weights can be used`);
    warn(both);
  }
  const checkpoint = keep.length > 0 ? located('--keep', () => checkpointOf(from, model)) : undefined;
  // Runs that began before this key existed used AdamW.
  const { optimizer = 'adamw' } = (checkpoint?.config as Partial<Config> | undefined)?.training ?? {};
  if (keep.includes('optimizer') && optimizer !== config.training.optimizer)
    throw new InputError(
      `--keep optimizer: its state is that of ${optimizer}, and this run has ${config.training.optimizer}`,
    );
  if (checkpoint && keep.includes('buffer')) {
    const { attributes } = conditionAt(checkpoint.config as Config, model.info.run.iteration);
    if (attributes !== conditionAt(config, 1).attributes)
      throw new InputError('--keep buffer: its targets are for another stage of a curriculum than this run begins in');
  }
  return {
    model,
    optimizer: checkpoint && keep.includes('optimizer') ? checkpoint.optimizer : freshState(weightsUnder(rules, model)),
    replay: keep.includes('buffer') ? checkpoint?.replay : undefined,
    start: { kept: [...keep], model: identityOf(model) },
  };
}
