import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { closest, distance } from 'fastest-levenshtein';
import { InputError, located, quote, requireInteger } from '../../base/errors.ts';
import { MAX_MOVE_TIME, MAX_SIMULATIONS } from '../../base/limits.ts';
import { createEvaluator } from '../../device/evaluators.ts';
import { parseRules, type Rules } from '../../env/rules.ts';
import type { Model } from '../../model/model.ts';
import { LEVELS, type Opponent } from '../../play/levels.ts';
import { type Blueprint, builtInPlayer } from '../../players/built-in.ts';
import type { Player } from '../../players/player.ts';
import { loadModel, shippedModel, zeroModel } from '../../store/models.ts';
import { isOnnxPath, type OnnxFile, readOnnx } from '../../store/onnx-file.ts';
import { DEFAULT_MOVE_TIME, DEFAULT_SIMULATIONS } from '../defaults.ts';
import { sharedSolver } from '../solving.ts';
import { commandPlayer } from './command-player.ts';
import { onnxPlayer, requireOnnxRuntime } from './onnx-player.ts';

/** Any depth from 16 on is exact. */
const MAX_DEPTH = 99;
/** Its slashes would otherwise make a position pass for a model's path. */
const BOARD = /^([0-9a-f.]{4}\/){3}[0-9a-f.]{4}( |$)/i;

type Origin =
  /** Without a model, a `net` player has the shipped one. */
  | { readonly kind: 'built-in'; readonly blueprint: Blueprint; readonly model?: Model }
  | { readonly kind: 'onnx'; readonly file: OnnxFile; readonly simulations: number }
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
}

const FORMS = [
  'random',
  'safe',
  'minimax:D',
  'mcts:N',
  'net:N',
  'net:N:PATH',
  'zero:N',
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
  // That name is newer than the rule, so a folder that has it keeps working.
  if (kindOf(text) === 'zero' && existsSync(text)) return false;
  return KINDS.includes(kindOf(text)) || levelOf(text) !== undefined;
}

/** Whether the text is meant as a model's path, valid or not. */
export function isModelPath(text: string): boolean {
  return !isPlayerSpec(text) && (existsSync(text) || isOnnxPath(text) || /[\\/]/.test(text));
}

function parseCount(what: string, text: string | undefined, min: number, max: number, example: string): number {
  if (!/^\s*-?\d+\s*$/.test(text ?? '')) throw new InputError(`${what} must be a whole number, as in "${example}"`);
  return requireInteger(what, Number(text), min, max);
}

function builtIn(blueprint: Blueprint, model?: Model): Origin {
  return { kind: 'built-in', blueprint, model };
}

function modelAt(typed: string, simulations: number, warn: PlayerOptions['warn']): Origin {
  // Shells expand a tilde only at the start of a word.
  const path = typed.replace(/^~(?=\/)/, homedir);
  if (!isOnnxPath(path)) return builtIn({ kind: 'net', simulations }, loadModel(path, warn));
  const file = readOnnx(path);
  requireOnnxRuntime();
  if (file.hasOwnSearch && simulations > 0) {
    warn?.(`${path} is searched with PUCT, and slowly; its checkpoint or its tfjs export has the network's own search`);
  }
  return { kind: 'onnx', file, simulations };
}

/** Those of a model that is named by its path, if it names them. */
function rulesOf(origin: Origin): Rules | undefined {
  if (origin.kind === 'cmd') return undefined;
  return origin.kind === 'onnx' ? origin.file.rules : origin.model?.info.rules;
}

function parseOrigin(spec: string, { moveTime = DEFAULT_MOVE_TIME, warn }: PlayerOptions): Origin {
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
    case 'mcts':
      return builtIn({
        kind,
        simulations: parseCount('the number of simulations', rest, 1, MAX_SIMULATIONS, 'mcts:200'),
      });
    case 'zero':
      return builtIn(
        {
          kind,
          simulations: parseCount(
            'the number of simulations',
            rest ?? `${DEFAULT_SIMULATIONS}`,
            0,
            MAX_SIMULATIONS,
            'zero:200',
          ),
        },
        zeroModel(),
      );
    case 'net': {
      const [count, path] = splitAtColon(rest ?? '');
      const simulations = parseCount('the number of simulations', count, 0, MAX_SIMULATIONS, 'net:200:PATH');
      if (path === undefined) return builtIn({ kind, simulations });
      if (path.trim() === '') throw new InputError('the path is empty');
      return modelAt(path, simulations, warn);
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
  if (level) return builtIn(level.blueprint);
  const place = `player ${quote(text)}`;
  if (isPlayerSpec(text)) return located(place, () => parseOrigin(text, options));
  if (BOARD.test(text) && !existsSync(text)) throw new InputError(`${quote(text)} is a position; name a player first`);
  if (!isModelPath(text)) throw unknownPlayer(text);
  return located(place, () => modelAt(text, DEFAULT_SIMULATIONS, options.warn));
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
    // The model at a path may change while a thread lives.
    return { ...origin, name, rules, key: known[index] || origin.kind === 'onnx' ? randomUUID() : `${rules} ${name}` };
  });
}

/** Reads every spelling of a player: a spec, a level's name, or a model's path. */
export function resolvePlayer(spec: string, options: PlayerOptions = {}): PlayerSource {
  return resolvePlayers([spec], options)[0];
}

/** The caller closes the player. */
export async function createPlayer(source: PlayerSource): Promise<Player> {
  if (source.kind === 'cmd') return commandPlayer(source.command, source.moveTime);
  if (source.kind === 'onnx') return onnxPlayer(source.file, source.simulations);
  return builtInPlayer(source.blueprint, {
    evaluator: () => createEvaluator(source.model ?? shippedModel(source.rules)),
    solver: () => sharedSolver(source.rules),
  });
}
