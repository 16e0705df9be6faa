// Reads a player's spec, such as "net:200:PATH", into plain data that can go to a worker, and makes the player there.

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { closest, distance } from 'fastest-levenshtein';
import { InputError, located, quote, requireInteger } from '../../base/errors.ts';
import { MAX_MOVE_TIME, MAX_SIMULATIONS } from '../../base/limits.ts';
import { createEvaluator } from '../../device/evaluators.ts';
import { parseRules, type Rules } from '../../env/rules.ts';
import type { Evaluator, MethodName } from '../../mcts/evaluator.ts';
import { SHIPPED_METHOD, untrainedEvaluator } from '../../methods/searches.ts';
import type { Model } from '../../model/model.ts';
import { definitionOf } from '../../model/network.ts';
import { LEVELS, type Opponent } from '../../play/levels.ts';
import {
  type BuiltInSpec,
  builtInPlayer,
  evaluatorOfSpec,
  type PlayerResources,
  type SearchSpec,
} from '../../players/built-in.ts';
import type { Player } from '../../players/player.ts';
import { evaluatorPlayer } from '../../players/search.ts';
import { loadModel, shippedModel, zeroModel } from '../../store/models.ts';
import { isOnnxPath, type OnnxFile, readOnnx } from '../../store/onnx-file.ts';
import { locateRun, parseRunName } from '../../store/run-names.ts';
import { DEFAULT_MOVE_TIME, DEFAULT_SIMULATIONS } from '../defaults.ts';
import { sharedSolver } from '../solving.ts';
import { commandPlayer } from './command-player.ts';
import { onnxEvaluator, requireOnnxRuntime } from './onnx-player.ts';
import { parseSettings, requireRead, type SearchChoice } from './search-settings.ts';

/** Any depth from 16 on is exact. */
const MAX_DEPTH = 99;
/** A position has slashes, and without this test would be taken for a model's path. */
const BOARD = /^([0-9a-f.]{4}\/){3}[0-9a-f.]{4}( |$)/i;

type Origin =
  /** Without a model, a `net` player has the shipped one. */
  | { readonly kind: 'built-in'; readonly spec: BuiltInSpec; readonly model?: Model; readonly trainedFor?: Rules }
  | ({ readonly kind: 'onnx'; readonly file: OnnxFile } & SearchChoice)
  | { readonly kind: 'cmd'; readonly command: string; readonly moveTime: number };

/** All that it takes to make a player, as plain data that can go to a worker. */
export type PlayerSource = Origin & {
  readonly name: string;
  readonly rules: Rules;
  /** Sources with one key make the same player, so a thread need only make it once. */
  readonly key: string;
};

export interface PlayerOptions {
  /** By default the rules of any model that is named by its path, or else the standard ones. */
  readonly rules?: Rules;
  /** Seconds that a `cmd:` player has for an answer. */
  readonly moveTime?: number;
  readonly warn?: (message: string) => void;
  /** Hears which checkpoint a run stood for. */
  readonly note?: (message: string) => void;
}

const FORMS = [
  'random',
  'safe',
  'minimax:D',
  'mcts:N',
  'net:N',
  'net:N:PATH',
  'zero:N',
  'control:N:PATH',
  'perfect',
  'champion',
  'cmd:COMMAND',
];
const KINDS = FORMS.map((form) => form.split(':')[0]);

function splitAtColon(text: string): [string, string | undefined] {
  const colon = text.indexOf(':');
  return colon < 0 ? [text, undefined] : [text.slice(0, colon), text.slice(colon + 1)];
}

function kindOf(spec: string): string {
  return splitAtColon(spec)[0].trim().toLowerCase();
}

function levelOf(text: string): Opponent | undefined {
  return LEVELS.find(({ id }) => id === text.trim().toLowerCase());
}

/** Whether the text is meant as a spec, valid or not, or as a level. A folder of the same name needs "./". */
export function isPlayerSpec(text: string): boolean {
  // Without its colon, "zero" is rather the run that `train zero` made.
  const isRun = KINDS.includes(text) && !FORMS.includes(text) && locateRun(text) !== undefined;
  return (KINDS.includes(kindOf(text)) && !isRun) || levelOf(text) !== undefined;
}

/** Whether the text is meant as a model's path, valid or not. */
export function isModelPath(text: string): boolean {
  return (
    !isPlayerSpec(text) && (existsSync(text) || isOnnxPath(text) || /[\\/]/.test(text) || locateRun(text) !== undefined)
  );
}

function parseCount(what: string, text: string | undefined, min: number, max: number, example: string): number {
  if (!/^\s*-?\d+\s*$/.test(text ?? '')) throw new InputError(`${what} must be a whole number, as in "${example}"`);
  return requireInteger(what, Number(text), min, max);
}

function builtIn(spec: BuiltInSpec, model?: Model): Origin {
  return { kind: 'built-in', spec, model };
}

function parseSearch(text: string | undefined, min: number, example: string): SearchChoice {
  const [count, ...settings] = (text ?? '').split(',');
  return parseSettings(parseCount('the number of simulations', count, min, MAX_SIMULATIONS, example), settings);
}

function methodOfModel(model: Model | undefined): MethodName {
  return model ? definitionOf(model.info.network).method : SHIPPED_METHOD;
}

function withModel(kind: 'net' | 'zero', search: SearchChoice, model?: Model): Origin {
  requireRead(search, methodOfModel(model));
  return builtIn({ kind, ...search }, model);
}

function modelAt(typed: string, search: SearchChoice, { warn, note }: PlayerOptions): Origin {
  // Shells expand a tilde only at the start of a word.
  const path = typed.replace(/^~(?=\/)/, homedir);
  if (!isOnnxPath(path)) {
    const [name, model] = [parseRunName(path, 'best'), loadModel(path, warn)];
    if (name && 'run' in name)
      note?.(`${path} is ${join(name.run, String(model.info.run.iteration))}, the run's ${name.alias}`);
    return withModel('net', search, model);
  }
  const file = readOnnx(path);
  requireOnnxRuntime();
  requireRead(search, file.method);
  if (file.hasOwnSearch && search.simulations > 0) {
    warn?.(`${path} gets a plainer search, and a slow one; its checkpoint or its tfjs export has the network's own`);
  }
  return { kind: 'onnx', file, ...search };
}

/** The search that a model's player has, with nothing learned. */
function controlOf(origin: Origin, search: SearchChoice): Origin {
  const spec = { kind: 'mcts', ...search, controlOf: searchOf(origin)?.method } as const;
  return { kind: 'built-in', spec, trainedFor: rulesOf(origin) };
}

/** The rules that the player's model was trained for, if it is named by its path and states them. */
function rulesOf(origin: Origin): Rules | undefined {
  if (origin.kind === 'cmd') return undefined;
  if (origin.kind === 'onnx') return origin.file.rules;
  // There is a `zero` model for each rule set.
  return origin.spec.kind === 'zero' ? undefined : (origin.model?.info.rules ?? origin.trainedFor);
}

function parseOrigin(spec: string, options: PlayerOptions): Origin {
  const { moveTime = DEFAULT_MOVE_TIME } = options;
  const kind = kindOf(spec);
  const rest = splitAtColon(spec)[1];
  switch (kind) {
    case 'random':
    case 'safe':
    case 'perfect':
    case 'champion':
      if (rest !== undefined) throw new InputError(`"${kind}" takes no setting`);
      return builtIn({ kind });
    case 'minimax':
      return builtIn({ kind, depth: parseCount('the depth', rest, 1, MAX_DEPTH, 'minimax:4') });
    case 'mcts': {
      const search = parseSearch(rest, 1, 'mcts:200');
      requireRead(search, untrainedEvaluator(search.settings).method);
      return builtIn({ kind, ...search });
    }
    case 'zero':
      return withModel(kind, parseSearch(rest ?? `${DEFAULT_SIMULATIONS}`, 0, 'zero:200'), zeroModel());
    case 'net':
    case 'control': {
      const [count, path] = splitAtColon(rest ?? '');
      if (path?.trim() === '') throw new InputError('the path is empty');
      const search = parseSearch(count, 0, `${kind}:200:PATH`);
      const origin =
        path === undefined ? withModel('net', search) : modelAt(path, search, kind === 'net' ? options : {});
      return kind === 'net' ? origin : controlOf(origin, search);
    }
    default:
      if (!rest?.trim()) throw new InputError('name a program, as in "cmd:python3 agent.py"');
      if (!(moveTime > 0 && moveTime <= MAX_MOVE_TIME)) {
        throw new InputError(`the move time must be above 0 and at most ${MAX_MOVE_TIME} seconds, not ${moveTime}`);
      }
      return { kind: 'cmd', command: rest, moveTime };
  }
}

function unknownPlayer(text: string): InputError {
  const levels = LEVELS.map(({ id }) => id);
  const typed = kindOf(text).slice(0, 20);
  const nearest = closest(typed, [...KINDS, ...levels]);
  const hint = distance(typed, nearest) <= 2 ? ` Did you mean "${nearest}"?` : '';
  const players = [...new Set([...FORMS, ...levels])].join(', ');
  return new InputError(`unknown player ${quote(text)}.${hint} The players are ${players}, or a model's path`);
}

function parsePlayer(text: string, options: PlayerOptions): Origin {
  const level = levelOf(text);
  if (level) return builtIn(level.spec);
  const place = `player ${quote(text)}`;
  if (isPlayerSpec(text)) return located(place, () => parseOrigin(text, options));
  if (BOARD.test(text) && !existsSync(text)) throw new InputError(`${quote(text)} is a position; name a player first`);
  if (!isModelPath(text)) throw unknownPlayer(text);
  return located(place, () => modelAt(text, { simulations: DEFAULT_SIMULATIONS }, options));
}

export function modelPlayer(model: Model, simulations: number): PlayerSource {
  return {
    ...builtIn({ kind: 'net', simulations }, model),
    name: `net:${simulations}`,
    rules: model.info.rules,
    key: randomUUID(),
  };
}

/** Checks the specs, loads their models and settles the rules that they share. */
export function resolvePlayers(specs: readonly string[], options: PlayerOptions = {}): PlayerSource[] {
  const origins = specs.map((spec) => parsePlayer(spec, options));
  const known = origins.map(rulesOf);
  const rules = parseRules(options.rules ?? known.find(Boolean) ?? 'standard');
  return origins.map((origin, index) => {
    const name = specs[index];
    if (known[index] && known[index] !== rules) {
      const other = options.rules ? `play under the ${rules} rules` : `meet ${specs[known.indexOf(rules)]} (${rules})`;
      throw new InputError(`${name} was trained for the ${known[index]} rules and cannot ${other}`);
    }
    const isZero = origin.kind === 'built-in' && origin.spec.kind === 'zero';
    // The model at a path may change while a thread lives.
    return {
      ...origin,
      ...(isZero && { model: zeroModel(rules) }),
      name,
      rules,
      key: known[index] || origin.kind === 'onnx' ? randomUUID() : `${rules} ${name}`,
    };
  });
}

/** Reads every spelling of a player: a spec, a level's name, or a model's path. */
export function resolvePlayer(spec: string, options: PlayerOptions = {}): PlayerSource {
  return resolvePlayers([spec], options)[0];
}

/** Without a model, the evaluator is that of the shipped one. */
export function resourcesOf({ rules, model }: { readonly rules: Rules; readonly model?: Model }): PlayerResources {
  let evaluator: Promise<Evaluator> | undefined;
  return {
    evaluator: () => (evaluator ??= createEvaluator(model ?? shippedModel(rules))),
    solver: () => sharedSolver(rules),
  };
}

/** A player's search and its evaluator's method; `undefined` for a player without an evaluator. */
export function searchOf(source: Origin): (SearchChoice & { readonly method: MethodName }) | undefined {
  if (source.kind === 'onnx') return { ...source, method: source.file.method };
  if (source.kind === 'cmd' || !('simulations' in source.spec)) return undefined;
  const { spec, model } = source;
  const method = spec.kind === 'mcts' ? untrainedEvaluator(spec.settings, spec.controlOf).method : methodOfModel(model);
  return { ...spec, method };
}

/** The evaluator of a player that has a search. The caller closes it. */
export async function evaluatorOfPlayer(
  source: PlayerSource,
): Promise<{ evaluator: Evaluator; close?(): Promise<void> }> {
  if (source.kind === 'onnx') return onnxEvaluator(source.file, source.rules);
  return { evaluator: await evaluatorOfSpec((source as { spec: SearchSpec }).spec, resourcesOf(source)) };
}

/** The caller closes the player. */
export async function createPlayer(source: PlayerSource): Promise<Player> {
  if (source.kind === 'cmd') return commandPlayer(source.command, source.moveTime);
  if (source.kind === 'built-in') return builtInPlayer(source.spec, resourcesOf(source));
  const { evaluator, close } = await evaluatorOfPlayer(source);
  return { ...evaluatorPlayer(evaluator, source.simulations, source.settings), close };
}

export async function withPlayer<T>(source: PlayerSource, use: (player: Player) => Promise<T>): Promise<T> {
  const player = await createPlayer(source);
  return use(player).finally(() => player.close?.());
}
