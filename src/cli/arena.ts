import { formatRecord } from '../env/record.ts';
import { type ArenaOptions, arena } from '../eval/library.ts';
import { counting, formatInterval, print, requireWritable, warn, withProgress, writeOutput } from './judging-output.ts';

interface ArenaArguments extends ArenaOptions {
  readonly a: string;
  readonly b: string;
  readonly records?: string;
  readonly json?: boolean;
}

function formatScore(score: number): string {
  return score.toFixed(3);
}

function formatElo(elo: number): string {
  return `${elo >= 0 ? '+' : '-'}${Number.isFinite(elo) ? Math.abs(elo).toFixed(0) : 'inf'}`;
}

export async function runArena({ a, b, records: file, json, ...options }: ArenaArguments): Promise<void> {
  if (file !== undefined) requireWritable(file);
  const { records, openingScores, ...match } = await withProgress((progress) =>
    arena(a, b, { ...options, warn, onProgress: counting(progress, 'games') }),
  );
  const { rules } = records[0].start;
  if (json) print(JSON.stringify({ a, b, rules, ...match }));
  else {
    print(
      `${a} against ${b}, ${rules} rules`,
      `Games  ${match.games} (${match.distinctGames} distinct)`,
      `Result ${match.wins} won, ${match.draws} drawn, ${match.losses} lost`,
      `Score  ${formatScore(match.score)} (95% interval ${formatInterval(match.interval, formatScore)})`,
      `Elo    ${formatElo(match.elo)} (95% interval ${formatInterval(match.eloInterval, formatElo)})`,
    );
  }
  if (match.distinctGames < openingScores.length) {
    warn(`only ${match.distinctGames} of the games differ, so they say little; a longer --opening varies them`);
  }
  if (file !== undefined) writeOutput(file, records.map((record) => `${formatRecord(record)}\n`).join(''));
}
