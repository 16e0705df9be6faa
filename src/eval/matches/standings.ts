import { mean } from '../statistics.ts';
import { playerIn } from './game.ts';
import { fitRatings, type Rating } from './ratings.ts';
import type { FinishedGame, Schedule } from './schedule.ts';

export interface Results {
  readonly games: number;
  readonly wins: number;
  readonly draws: number;
  readonly losses: number;
  /** From 0 to 1; a draw counts half. */
  readonly score: number;
}

export function resultsOf(scores: readonly number[]): Results {
  const count = (score: number): number => scores.filter((each) => each === score).length;
  return { games: scores.length, wins: count(1), draws: count(0.5), losses: count(0), score: mean(scores) };
}

export interface TournamentStanding extends Results, Rating {
  readonly name: string;
  /** How many of its losses were forfeits. */
  readonly forfeits: number;
  /** Its line of the cross-table. */
  readonly against: readonly (Results & { readonly name: string })[];
}

/** Keeps the score of a tournament, game by game. */
export class Scoreboard {
  /** For each pair, its first player's score in each game. */
  readonly #scores: number[][];
  readonly #forfeits: number[];
  readonly #distinct = new Set<string>();

  constructor(private readonly schedule: Schedule) {
    this.#scores = schedule.pairs.map(() => []);
    this.#forfeits = schedule.players.map(() => 0);
  }

  get distinctGames(): number {
    return this.#distinct.size;
  }

  add(game: FinishedGame): void {
    const { pair = 0, players, record, score } = game;
    this.#scores[pair].push(score);
    this.#distinct.add(String.fromCharCode(pair, ...record.actions));
    if (record.forfeit) this.#forfeits[players[playerIn(record.forfeit.seat, game)]]++;
  }

  /** Best first. `anchor` is the place of the player who is rated 0; without it, the mean rating is 0. */
  standings(anchor?: number): TournamentStanding[] {
    const { players, pairs } = this.schedule;
    const meetings = pairs.map((pair, index) => ({ players: pair, scores: this.#scores[index] }));
    const ratings = fitRatings(players.length, meetings, anchor);
    const standings = players.map(({ name }, place) => {
      const own = meetings.flatMap(({ players: [first, second], scores }) => {
        if (first === place) return [{ name: players[second].name, scores }];
        return second === place ? [{ name: players[first].name, scores: scores.map((score) => 1 - score) }] : [];
      });
      return {
        name,
        ...resultsOf(own.flatMap(({ scores }) => scores)),
        ...ratings[place],
        forfeits: this.#forfeits[place],
        against: own.map((opponent) => ({ name: opponent.name, ...resultsOf(opponent.scores) })),
      };
    });
    // Equal scores get ratings that differ in their last bits, and keep the order of entry.
    return standings.sort((a, b) => (Math.abs(a.elo - b.elo) < 1e-4 ? 0 : b.elo - a.elo));
  }
}
