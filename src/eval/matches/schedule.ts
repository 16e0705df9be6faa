// The games of a match or a tournament, in the one order in which they are played, saved and resumed.
import type { Seat } from '../../env/position.ts';
import type { GameRecord } from '../../env/record.ts';
import type { Pool } from '../../node/pool.ts';
import { type JobBatch, runBatches } from '../distribute.ts';
import type { PlayerSource } from '../players/player-spec.ts';
import { type Pairing, playerIn, type ScoredGame } from './game.ts';

/** The places of two players among the schedule's. */
export type Pair = readonly [number, number];

export interface ScheduledGame extends Pairing {
  readonly players: Pair;
}

export type FinishedGame = ScheduledGame & ScoredGame;

export interface Terms extends Omit<Pairing, 'game' | 'pair'> {
  /** The number of games that each pair plays. */
  readonly games: number;
}

/** A round-robin. Every pair plays a game before any plays the next, so any start is fair, and more games extend it. */
export class Schedule {
  readonly pairs: readonly Pair[];
  readonly length: number;

  constructor(
    readonly players: readonly PlayerSource[],
    readonly terms: Terms,
  ) {
    const places = [...players.keys()];
    this.pairs = places.flatMap((first) => places.slice(first + 1).map((second): Pair => [first, second]));
    this.length = this.pairs.length * terms.games;
  }

  at(index: number): ScheduledGame {
    const { games: _, ...shared } = this.terms;
    const pair = index % this.pairs.length;
    return { ...shared, game: Math.floor(index / this.pairs.length), pair, players: this.pairs[pair] };
  }

  seated(game: ScheduledGame, seat: Seat): PlayerSource {
    return this.players[game.players[playerIn(seat, game)]];
  }

  namesIn(game: ScheduledGame): NonNullable<GameRecord['names']> {
    return [this.seated(game, 0).name, this.seated(game, 1).name];
  }

  /** The games from the index `first` on, each as soon as it and those before it have ended. */
  async *play(pool: Pool, first: number): AsyncGenerator<FinishedGame> {
    let index = first;
    for await (const played of runBatches(pool, 'game', this.players, this.#batches(first))) {
      yield { ...this.at(index++), ...played };
    }
  }

  *#batches(first: number): Generator<JobBatch<'game'>> {
    for (let index = first; index < this.length; index++) {
      const game = this.at(index);
      yield { players: game.players.map((place) => this.players[place]), inputs: [game] };
    }
  }
}
