import { InputError, quote, requireInteger } from '../base/errors.ts';
import { MAX_SIMULATIONS } from '../base/limits.ts';
import { formatPosition, parsePosition, requireUnfinished } from '../env/notation.ts';
import { legalActions, type Position, type Seat } from '../env/position.ts';
import { formatRecord, type GameRecord, parseRecord } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import type { Value } from '../env/suite.ts';
import type { Blueprint } from '../players/built-in.ts';
import { bestFirst, describeExplanation, type Explanation, type Sides } from './explanation.ts';
import { sidesIn } from './game.ts';
import { LEVELS, NETWORK_LEVEL, NETWORK_SIMULATIONS } from './levels.ts';
import { explainMistakes } from './mistakes.ts';
import type { Thread } from './thread.ts';

export interface BotOptions {
  /** One of `bot.levels`: "network" by default. */
  readonly level?: string;
  /** The N of `net:N`, for the "network" level: 200 by default. */
  readonly simulations?: number;
}

export interface MoveOptions {
  /** Aborting it stops the work at once, and the call is rejected with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Fixes the choice among equal actions. */
  readonly seed?: number;
  /** For this move, in place of the bot's own. */
  readonly level?: string;
}

/** An action's exact value for the player who takes it, and the reason. */
export interface Hint {
  readonly action: number;
  readonly value: Value;
  readonly why: string;
  /** After a win or a loss, best play to the end. */
  readonly line: readonly number[];
}

/** An action that threw away a win or a draw. */
export interface ReviewedMistake extends Hint {
  /** The action's place in the record, from 0. */
  readonly index: number;
  readonly seat: Seat;
  /** The actions that would have kept the value, and the best of them. */
  readonly right: readonly number[];
  readonly better: Hint;
}

/** Everything is computed off the main thread. */
export interface Bot {
  /** The rules that the model was trained for. */
  readonly rules: Rules;
  /** From the weakest to the strongest. */
  readonly levels: readonly string[];
  /** One action, a give or a placement. */
  move(position: Position, options?: MoveOptions): Promise<number>;
  /** Every legal action, the best first. */
  hints(position: Position, options?: Pick<MoveOptions, 'signal'>): Promise<Hint[]>;
  /** A game's mistakes, in the order played. */
  review(record: GameRecord, options?: Pick<MoveOptions, 'signal'>): Promise<ReviewedMistake[]>;
  /** Ends the bot's workers. */
  close(): void;
}

/** Each starts on its first question. */
export interface BotThreads {
  forMoves(blueprint: Blueprint): Thread;
  /** Apart from the others, so that a slow hint never holds up a move. */
  readonly forCoaching: Thread;
  close(): void;
}

const LEVEL_IDS = LEVELS.map(({ id }) => id);

function blueprintOf({ level = NETWORK_LEVEL.id, simulations = NETWORK_SIMULATIONS }: BotOptions): Blueprint {
  requireInteger('simulations', simulations, 0, MAX_SIMULATIONS);
  const found = LEVELS.find(({ id }) => id === String(level).toLowerCase());
  if (!found) throw new InputError(`unknown level ${quote(String(level))}; the levels are ${LEVEL_IDS.join(', ')}`);
  return found === NETWORK_LEVEL ? { kind: 'net', simulations } : found.blueprint;
}

function hintOf(explanation: Explanation, sides?: Sides): Hint {
  const { action, value, line } = explanation;
  return { action, value, why: describeExplanation(explanation, sides), line };
}

export function createBot(rules: Rules, options: BotOptions, threads: BotThreads): Bot {
  blueprintOf(options);
  /** The copy is checked, and is plain data even where a framework has wrapped the position in a proxy. */
  function checked(position: Position): Position {
    if (position.rules !== rules) {
      throw new InputError(`this model plays the ${rules} rules, not the ${position.rules} ones`);
    }
    return requireUnfinished(parsePosition(formatPosition(position), rules));
  }
  return {
    rules,
    levels: LEVEL_IDS,
    async move(position, { signal, seed = Math.random(), level = options.level } = {}) {
      const blueprint = blueprintOf({ ...options, level });
      return threads.forMoves(blueprint).ask({ kind: 'move', position: checked(position), blueprint, seed }, signal);
    },
    async hints(given, { signal } = {}) {
      const [position, coach] = [checked(given), threads.forCoaching.coach(signal)];
      const explanations: Explanation[] = [];
      for (const action of legalActions(position)) explanations.push(await coach.explain(position, action));
      return bestFirst(explanations).map((explanation) => hintOf(explanation));
    },
    async review(given, { signal } = {}) {
      checked(given.start);
      const record = parseRecord(formatRecord(given));
      const mistakes: ReviewedMistake[] = [];
      for await (const mistake of explainMistakes(threads.forCoaching.coach(signal), record)) {
        const { index, seat, right, taken, better } = mistake;
        const sides = record.names && sidesIn({ names: record.names }, taken.position);
        mistakes.unshift({ ...hintOf(taken, sides), index, seat, right, better: hintOf(better, sides) });
      }
      return mistakes;
    },
    close: () => threads.close(),
  };
}
