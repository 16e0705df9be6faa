import { rmSync } from 'node:fs';
import { InputError, quote } from '../../base/errors.ts';
import { counted } from '../../base/format.ts';
import type { Config } from '../../config/schema.ts';
import { fullGame } from '../../env/rules.ts';
import { solvedSamples } from '../../eval/accuracy/solved-samples.ts';
import { DEFAULT_SEED } from '../../eval/defaults.ts';
import { resolvePlayer } from '../../eval/players/player-spec.ts';
import { SAMPLE_WORDS } from '../../model/sample.ts';
import { partialPath } from '../../node/files.ts';
import { OutputFile } from '../../node/output-file.ts';
import { withPool } from '../../node/pool.ts';
import { type DatasetSource, isDatasetPath, MAX_ROWS, requireFits, writeDataset } from '../../store/dataset.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { readReplay } from '../../store/replay-file.ts';
import { samplesOfPlayer, selfPlaySettings } from '../../train/player-games.ts';
import { conditionAt } from '../../train/schedule.ts';
import {
  defineCommand,
  type Flags,
  integerOption,
  rulesOption,
  seedOption,
  textOption,
  workersOption,
} from '../options.ts';
import { counting, note, print, warn, withProgressBar } from '../output.ts';

/** With 3 or 4 pieces placed, the solver takes many times as long as with 5. */
const DEFAULT_PIECES = { least: 5, most: 14 };
const MOST_PIECES = 15;
const DEFAULT_GAMES = 1000;
/** Self-play is limited to this many games, since their samples wait in memory. */
const MOST_GAMES = 100_000;

const OPTIONS = {
  run: { type: 'string', describe: "A run's name or checkpoint folder, or one checkpoint" },
  out: { ...textOption('The .npz file to write'), demandOption: true },
  solved: integerOption('solved', 1, MAX_ROWS, "This many random positions with the solver's labels"),
  'self-play': textOption("The samples of this player's games against itself, such as net:50:mine.onnx"),
  games: {
    ...integerOption('games', 1, MOST_GAMES, `Of self-play (default: ${DEFAULT_GAMES})`),
    implies: 'self-play',
  },
  'min-pieces': {
    ...integerOption('min-pieces', 0, MOST_PIECES, `The fewest pieces placed (default: ${DEFAULT_PIECES.least})`),
    implies: 'solved',
  },
  'max-pieces': {
    ...integerOption('max-pieces', 0, MOST_PIECES, `The most pieces placed (default: ${DEFAULT_PIECES.most})`),
    implies: 'solved',
  },
  rules: rulesOption,
  seed: seedOption,
  workers: workersOption,
} as const;

type DatasetFlags = Flags<typeof OPTIONS>;

async function claim(out: string): Promise<string> {
  return (await OutputFile.claim(out, FILE_KINDS.dataset)).target();
}

async function write(out: string, source: DatasetSource, what: string, claimed?: string): Promise<void> {
  const target = claimed ?? (await claim(out));
  // It cannot be resumed, and may hold gigabytes. With its listener gone, the signal ends the process as usual.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      rmSync(partialPath(target), { force: true });
      process.kill(process.pid, signal);
    });
  }
  await withProgressBar((progress) => writeDataset(target, source, counting(progress, 'positions')));
  note(`Wrote ${source.rows} ${what}, under the ${source.rules} rules`);
  print(out);
}

function writeReplay(run: string, { out, rules }: DatasetFlags): Promise<void> {
  const { info, config, samples } = readReplay(run, warn);
  if (rules && rules !== info.rules)
    throw new InputError(`${run} was trained for the ${info.rules} rules, not the ${rules} ones`);
  const { attributes } = conditionAt(config as Config, info.run.iteration);
  if (attributes < fullGame(info.rules).attributes) {
    warn(`this buffer is from a stage of a curriculum, in which only ${attributes} of the attributes can win`);
  }
  const source = { rules: info.rules, rows: samples.length / SAMPLE_WORDS, parts: [samples] };
  return write(out, source, `samples from the replay buffer of iteration ${info.run.iteration}`);
}

function writeSolved(rows: number, flags: DatasetFlags): Promise<void> {
  const { out, rules = 'standard', seed = DEFAULT_SEED, workers } = flags;
  const minPieces = flags.minPieces ?? Math.min(DEFAULT_PIECES.least, flags.maxPieces ?? MOST_PIECES);
  const maxPieces = flags.maxPieces ?? Math.max(DEFAULT_PIECES.most, minPieces);
  if (minPieces > maxPieces) throw new InputError(`--min-pieces ${minPieces} is above --max-pieces ${maxPieces}`);
  return withPool(workers, (pool) => {
    const parts = solvedSamples(pool, rows, { rules, seed, minPieces, maxPieces });
    return write(out, { rules, rows, parts }, `solved positions with ${minPieces} to ${maxPieces} pieces placed`);
  });
}

/** A low estimate of the rows that all the games will give. It allows for games that vary by their whole mean. */
function leastRows(rowsSoFar: number, done: number, games: number): number {
  const perGame = (rowsSoFar / done) * Math.max(0, 1 - 2 / Math.sqrt(done));
  return rowsSoFar + Math.floor(perGame * (games - done));
}

async function writeSelfPlay(spec: string, flags: DatasetFlags): Promise<void> {
  const { out, games = DEFAULT_GAMES, seed = DEFAULT_SEED, workers } = flags;
  const player = resolvePlayer(spec, { rules: flags.rules, warn, note });
  const settings = selfPlaySettings(player, seed);
  const target = await claim(out);
  const parts = await withPool(workers, (pool) =>
    withProgressBar((progress) =>
      samplesOfPlayer(pool, player, settings, games, (done, samples) => {
        requireFits(target, leastRows(samples, done, games));
        counting(progress, 'games')(done, games);
      }),
    ),
  );
  const rows = parts.reduce((total, { length }) => total + length / SAMPLE_WORDS, 0);
  return write(out, { rules: player.rules, rows, parts }, `samples from ${counted(games, 'game')} of ${spec}`, target);
}

function runDataset(flags: DatasetFlags): Promise<void> {
  const { run, solved, selfPlay, out } = flags;
  if (!isDatasetPath(out)) throw new InputError(`--out must name an .npz file, not ${quote(out)}`);
  if (run !== undefined && solved !== undefined) throw new InputError('name a run or give --solved N, not both');
  if (selfPlay !== undefined && (run ?? solved) !== undefined)
    throw new InputError('--self-play takes the place of a run and of --solved');
  if (selfPlay !== undefined) return writeSelfPlay(selfPlay, flags);
  if (run !== undefined) return writeReplay(run, flags);
  if (solved !== undefined) return writeSolved(solved, flags);
  throw new InputError(
    'name a run, for its replay buffer, or give --solved N, for N solved positions, or --self-play PLAYER',
  );
}

export default defineCommand(
  'dataset [run]',
  "Write a run's replay buffer, a player's self-play or solved positions as a NumPy .npz file",
  OPTIONS,
  runDataset,
);
