// What `arena` and `tournament` share: games that are saved as they end, resumed, and reported even when cut short.
import { realpathSync, statSync } from 'node:fs';
import { InputError } from '../base/errors.ts';
import { formatRecord, type GameRecord } from '../env/record.ts';
import { DEFAULT_OPENING, DEFAULT_SEED } from '../eval/defaults.ts';
import type { ArenaOptions } from '../eval/library.ts';
import { readSavedGames, requireSamePlayers } from '../eval/matches/saved-games.ts';
import { type FinishedGame, Schedule } from '../eval/matches/schedule.ts';
import type { Entry } from '../eval/players/entries.ts';
import { resolvePlayers } from '../eval/players/player-spec.ts';
import { setAside, writeAtomically } from '../node/files.ts';
import { type Pool, withPool } from '../node/pool.ts';
import { notesIn, RecordWriter } from '../store/records.ts';
import { counting, note, printable, requireWritable, warn, withProgress } from './output.ts';
import type { Progress } from './progress.ts';

export interface ContestFlags extends ArenaOptions {
  readonly records?: string;
  readonly resume?: boolean;
  /** Whether the records carry the players' names. */
  readonly names?: boolean;
}

export interface Scorer {
  add(game: FinishedGame): void;
  /** Whether the rest of the games are not needed. */
  settled?(): boolean;
  /** The result so far, for a contest that is cut short. */
  describe(): string;
}

export function scheduleOf(entries: readonly Entry[], games: number, forfeits: boolean, flags: ContestFlags): Schedule {
  const { opening = DEFAULT_OPENING, seed = DEFAULT_SEED } = flags;
  const specs = entries.map(({ spec }) => spec);
  const players = resolvePlayers(specs, { ...flags, warn }).map((player, at) => ({
    ...player,
    name: entries[at].name,
  }));
  return new Schedule(players, { rules: players[0].rules, opening, seed, games, forfeits });
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

class Contest {
  #done = 0;
  #named: boolean;
  #writer?: RecordWriter;
  /** The file holds a start of these very games, so --resume may have been forgotten. */
  #supersedes = false;
  readonly #faults = new Set<string>();

  constructor(
    private readonly schedule: Schedule,
    private readonly flags: ContestFlags,
    private readonly scorer: Scorer,
    private readonly progress: Progress,
  ) {
    this.#named = flags.names ?? false;
  }

  async play(pool: Pool): Promise<void> {
    const { schedule, scorer, flags } = this;
    if (flags.records !== undefined) await this.#open(pool, flags.records);
    if (scorer.settled?.()) return;
    try {
      for await (const game of schedule.play(pool, this.#done)) {
        this.#save(game);
        this.#count(game);
        this.#tellOfForfeit(game);
        counting(this.progress, 'games')(this.#done, schedule.length);
        if (scorer.settled?.()) break;
      }
    } finally {
      this.#writer?.close();
    }
  }

  tellOfStop(): void {
    if (this.#done === 0) return;
    this.progress.stop();
    const { records } = this.flags;
    const next =
      records === undefined
        ? 'With --records FILE, games are saved and can be resumed.'
        : `They are saved in ${records}; add --resume to go on.`;
    note(this.scorer.describe(), `Stopped after ${this.#done} of ${this.schedule.length} games. ${next}`);
  }

  async #open(pool: Pool, path: string): Promise<void> {
    this.#writer = new RecordWriter(path, this.flags.resume ? 'append' : 'replace');
    if (!isFile(path)) {
      if (this.flags.resume) warn(`${path} holds no games to resume, so all are played`);
    } else if (this.flags.resume) await this.#resume(pool, path);
    else {
      const saved = await readSavedGames(path, this.schedule).catch(() => []);
      this.#supersedes = saved.length > 0 && saved.length < this.schedule.length;
    }
  }

  async #resume(pool: Pool, path: string): Promise<void> {
    const saved = await readSavedGames(path, this.schedule);
    await requireSamePlayers(pool, this.schedule, saved, path);
    this.#named ||= saved.some(({ record }) => record.names);
    // This drops a line that was cut short, and whatever an editor added that appended lines would not match.
    const lines = [...notesIn(path), ...saved.map((game) => formatRecord(this.#recordOf(game)))];
    writeAtomically(realpathSync(path), lines.map((line) => `${line}\n`).join(''));
    for (const game of saved) this.#count(game);
    this.progress.log(`Resuming after game ${saved.length} of ${this.schedule.length}`);
  }

  #recordOf(game: FinishedGame): GameRecord {
    return this.#named ? { ...game.record, names: this.schedule.namesIn(game) } : game.record;
  }

  #save(game: FinishedGame): void {
    const { records } = this.flags;
    if (this.#supersedes && records !== undefined) {
      const aside = setAside(realpathSync(records), 'old');
      warn(`starting afresh, as --resume was not given; the games saved before are now in ${aside}`);
      this.#supersedes = false;
    }
    this.#writer?.add(this.#recordOf(game));
  }

  #count(game: FinishedGame): void {
    this.scorer.add(game);
    this.#done++;
  }

  /** Once for each player and kind of fault; the records hold them all. */
  #tellOfForfeit(game: FinishedGame): void {
    const { forfeit } = game.record;
    if (!forfeit) return;
    const name = this.schedule.namesIn(game)[forfeit.seat];
    const fault = `${forfeit.cause.split(':')[0]}:${name}`;
    if (!this.#faults.has(fault)) this.progress.log(printable(`${name} forfeits game ${this.#done}, ${forfeit.cause}`));
    this.#faults.add(fault);
  }
}

export async function playContest(schedule: Schedule, flags: ContestFlags, scorer: Scorer): Promise<void> {
  if (flags.records !== undefined) requireWritable(flags.records);
  else if (flags.resume) throw new InputError('--resume needs --records FILE, where the games so far are saved');
  await withProgress(async (progress) => {
    const contest = new Contest(schedule, flags, scorer, progress);
    const interrupt = (): void => {
      contest.tellOfStop();
      process.exit(130);
    };
    process.once('SIGINT', interrupt);
    try {
      await withPool(flags.workers, (pool) => contest.play(pool));
    } catch (error) {
      contest.tellOfStop();
      throw error;
    } finally {
      process.off('SIGINT', interrupt);
    }
  });
}

/** Deterministic players repeat their games when the openings are too few. */
export function warnOfRepeats(distinctGames: number, games: number): void {
  if (distinctGames >= games / 2) return;
  warn(`only ${distinctGames} of the games differ, so they say little; a longer --opening varies them`);
}
