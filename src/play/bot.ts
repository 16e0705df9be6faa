import { InputError, quote, requireInteger } from '../base/errors.ts';
import { MAX_SIMULATIONS } from '../base/limits.ts';
import { formatPosition, parsePosition, requireUnfinished } from '../env/notation.ts';
import { legalActions, type Position, requirePosition } from '../env/position.ts';
import { formatRecord, parseRecord, requireRecord } from '../env/record.ts';
import { parseRules, type Rules, requireSameRules } from '../env/rules.ts';
import type { BuiltInSpec } from '../players/built-in.ts';
import type { Bot, BotOptions, Hint, ReviewedMistake } from './bot-types.ts';
import { bestFirst, describeExplanation, type Explanation, type Sides } from './explanation.ts';
import { sidesIn } from './game.ts';
import { LEVELS, NETWORK_LEVEL, NETWORK_SIMULATIONS } from './levels.ts';
import { explainMistakes } from './mistakes.ts';
import type { Thread } from './thread.ts';

/** A thread for each kind of level, and one for hints, so that a slow hint never holds up a move. */
type BotThreads = Readonly<Record<'simple' | 'network' | 'solver' | 'coach', Thread>>;

/** The advice for a caller who gave `loadBot` its options in place of a model. */
export const OPTIONS_COME_SECOND = 'options come second, as in loadBot(undefined, { level })';

const LEVEL_IDS = LEVELS.map(({ id }) => id);

function specOfLevel({ level = NETWORK_LEVEL.id, simulations = NETWORK_SIMULATIONS }: BotOptions): BuiltInSpec {
  requireInteger('simulations', simulations, 0, MAX_SIMULATIONS);
  const found = LEVELS.find(({ id }) => id === String(level).toLowerCase());
  if (!found) throw new InputError(`unknown level ${quote(String(level))}; the levels are ${LEVEL_IDS.join(', ')}`);
  return found === NETWORK_LEVEL ? { kind: 'net', simulations } : found.spec;
}

/** The bot's own level decides whether its model is loaded at once, or only when it is first needed. */
export function needsNetwork(options: BotOptions): boolean {
  return specOfLevel(options).kind === 'net';
}

export function rulesAskedFor({ rules }: BotOptions): Rules | undefined {
  return rules === undefined ? undefined : parseRules(rules);
}

function threadFor({ kind }: BuiltInSpec): keyof BotThreads {
  if (kind === 'net') return 'network';
  return kind === 'beginner' || kind === 'safe' ? 'simple' : 'solver';
}

function hintOf(explanation: Explanation, sides?: Sides): Hint {
  const { action, value, line } = explanation;
  return { action, value, why: describeExplanation(explanation, sides), line };
}

export function createBot(rules: Rules, options: BotOptions, threads: BotThreads): Bot {
  specOfLevel(options);
  /** The copy is checked, and is plain data even where a framework has wrapped the position in a proxy. */
  function checked(position: Position): Position {
    requireSameRules(rules, requirePosition(position).rules);
    return requireUnfinished(parsePosition(formatPosition(position), rules));
  }
  return {
    rules,
    levels: LEVEL_IDS,
    async move(position, { signal, seed = Math.random(), level = options.level } = {}) {
      const spec = specOfLevel({ ...options, level });
      return threads[threadFor(spec)].ask({ kind: 'move', position: checked(position), spec, seed }, signal);
    },
    async predict(position, { signal } = {}) {
      return threads.network.ask({ kind: 'predict', position: checked(position) }, signal);
    },
    async hints(given, { signal } = {}) {
      const [position, coach] = [checked(given), threads.coach.coach(signal)];
      const explanations: Explanation[] = [];
      for (const action of legalActions(position)) explanations.push(await coach.explain(position, action));
      return bestFirst(explanations).map((explanation) => hintOf(explanation));
    },
    async review(given, { signal } = {}) {
      checked(requireRecord(given).start);
      const record = parseRecord(formatRecord(given));
      const mistakes: ReviewedMistake[] = [];
      for await (const mistake of explainMistakes(threads.coach.coach(signal), record)) {
        const { index, seat, right, taken, better } = mistake;
        const sides = record.names && sidesIn({ names: record.names }, taken.position);
        mistakes.unshift({ ...hintOf(taken, sides), index, seat, right, better: hintOf(better, sides) });
      }
      return mistakes;
    },
    close() {
      for (const thread of new Set(Object.values(threads))) thread.close();
    },
  };
}
