// The bot as its users see it. A `bot` export carries this file's declarations, so it imports little.
import type { Position, Seat } from '../env/position.ts';
import type { GameRecord } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import type { Value } from '../env/suite.ts';
import type { Prediction } from '../mcts/prediction.ts';

/** Editors offer these names. Any other string is checked when it is used. */
export type Level = 'beginner' | 'careful' | 'tactician' | 'network' | 'champion' | (string & {});

export interface BotOptions {
  /** One of `bot.levels`: "network" by default. */
  readonly level?: Level;
  /** The N of `net:N`, for the "network" level: 200 by default. */
  readonly simulations?: number;
  /** By default those of the model, or else the standard ones. */
  readonly rules?: Rules;
}

export interface MoveOptions {
  /** Aborting it stops the work at once, and the call is rejected with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Fixes the choice among equal actions. */
  readonly seed?: number;
  /** For this move, in place of the bot's own. */
  readonly level?: Level;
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
  readonly rules: Rules;
  /** From the weakest to the strongest. */
  readonly levels: readonly Level[];
  /** One action, a give or a placement. */
  move(position: Position, options?: MoveOptions): Promise<number>;
  /** What the network thinks of a position, without search. */
  predict(position: Position, options?: Pick<MoveOptions, 'signal'>): Promise<Prediction>;
  /** Every legal action, the best first. */
  hints(position: Position, options?: Pick<MoveOptions, 'signal'>): Promise<Hint[]>;
  /** A game's mistakes, in the order played. */
  review(record: GameRecord, options?: Pick<MoveOptions, 'signal'>): Promise<ReviewedMistake[]>;
  /** Ends the bot's workers. */
  close(): void;
}
