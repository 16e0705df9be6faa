// What `arena` and `tournament` share: games that are saved as they end, resumed, and reported even when cut short.
import { existsSync } from 'node:fs';
import { InputError } from '../base/errors.ts';
import { formatRecord, type GameRecord } from '../env/record.ts';
import { DEFAULT_OPENING, DEFAULT_SEED } from '../eval/defaults.ts';
import type { ArenaOptions } from '../eval/library.ts';
import { readSavedGames } from '../eval/matches/saved-games.ts';
import { type FinishedGame, Schedule } from '../eval/matches/schedule.ts';
import type { Entrant } from '../eval/players/entries.ts';
import { resolvePlayers } from '../eval/players/player-spec.ts';
import { OutputFile } from '../node/output-file.ts';
import { type Pool, withPool } from '../node/pool.ts';
import { FILE_KINDS } from '../store/kinds.ts';
import { RecordWriter } from '../store/records.ts';
import { counting, note, printable, warn, withProgressBar } from './output.ts';
import type { ProgressBar } from './progress.ts';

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

export function scheduleOf(
  entries: readonly Entrant[],
  games: number,
  forfeits: boolean,
  flags: ContestFlags,
): Schedule {
  const { opening = DEFAULT_OPENING, seed = DEFAULT_SEED } = flags;
  const specs = entries.map(({ spec }) => spec);
  const players = resolvePlayers(specs, { ...flags, warn, note }).map((player, at) => ({
    ...player,
    name: entries[at].name,
  }));
  return new Schedule(players, { rules: players[0].rules, opening, seed, games, forfeits });
}

class Contest {
  #done = 0;
  #named: boolean;
  readonly #faults = new Set<string>();

  constructor(
    private readonly schedule: Schedule,
    private readonly flags: ContestFlags,
    private readonly scorer: Scorer,
    private readonly progress: ProgressBar,
    private readonly writer?: RecordWriter,
  ) {
    this.#named = flags.names ?? false;
  }

  async play(pool: Pool): Promise<void> {
    const { schedule, scorer, flags, writer } = this;
    if (writer && flags.resume) await this.#resume(pool, writer);
    if (scorer.settled?.()) return;
    try {
      for await (const game of schedule.play(pool, this.#done)) {
        await writer?.add(this.#recordOf(game));
        scorer.add(game);
        this.#done++;
        this.#tellOfForfeit(game);
        counting(this.progress, 'games')(this.#done, schedule.length);
        if (scorer.settled?.()) break;
      }
    } finally {
      writer?.close();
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

  async #resume(pool: Pool, writer: RecordWriter): Promise<void> {
    const { path, isStream } = writer.output;
    if (isStream || !existsSync(path)) return warn(`${path} holds no games to resume, so all are played`);
    const edits = new Map<number, (text: string) => string>();
    let games = 0;
    for await (const { line, game } of readSavedGames(pool, path, this.schedule)) {
      if (!game) {
        edits.set(line, () => '');
        continue;
      }
      if (this.flags.names && !game.record.names) {
        const [plain, named] = [formatRecord(game.record), formatRecord(this.#recordOf(game))];
        edits.set(line, (text) => text.replace(plain, () => named));
      }
      this.#named ||= game.record.names !== undefined;
      this.scorer.add(game);
      counting(this.progress, 'games read')(++games, this.schedule.length);
    }
    await writer.resume((text, line) => edits.get(line)?.(text) ?? text);
    this.#done = games;
    this.progress.log(`Resuming after game ${games} of ${this.schedule.length}`);
  }

  #recordOf(game: FinishedGame): GameRecord {
    return this.#named ? { ...game.record, names: this.schedule.namesIn(game) } : game.record;
  }

  /** Reports a forfeit once for each player and kind of fault. The records hold them all. */
  #tellOfForfeit(game: FinishedGame): void {
    const { forfeit } = game.record;
    if (!forfeit) return;
    const name = this.schedule.namesIn(game)[forfeit.seat];
    const fault = `${forfeit.cause.split(':')[0]}:${name}`;
    if (!this.#faults.has(fault)) this.progress.log(printable(`${name} forfeits game ${this.#done}, ${forfeit.cause}`));
    this.#faults.add(fault);
  }
}

async function writerOf({ records, resume }: ContestFlags): Promise<RecordWriter | undefined> {
  if (records === undefined) {
    if (resume) throw new InputError('--resume needs --records FILE, where the games so far are saved');
    return undefined;
  }
  // A resume replaces nothing, and reads every line.
  const kind = resume ? { ...FILE_KINDS.games, matches: (): boolean => true } : FILE_KINDS.games;
  return new RecordWriter(await OutputFile.claim(records, kind), (aside) =>
    warn(`starting afresh, as --resume was not given; the games saved before are now in ${aside}`),
  );
}

export async function playContest(schedule: Schedule, flags: ContestFlags, scorer: Scorer): Promise<void> {
  const writer = await writerOf(flags);
  await withProgressBar(async (progress) => {
    const contest = new Contest(schedule, flags, scorer, progress, writer);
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
