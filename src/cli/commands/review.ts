import { InputError } from '../../base/errors.ts';
import { formatTable } from '../../base/format.ts';
import { actionName, formatPosition } from '../../env/notation.ts';
import { MAX_OPENING } from '../../env/opening.ts';
import { type GameRecord, positionsOf, resultOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { KIND_NAMES, KINDS } from '../../eval/accuracy/mistake-kinds.ts';
import { countReview, type PlayerSummary, playersOf, type Review, reviewFile } from '../../eval/accuracy/review.ts';
import { withPool } from '../../node/pool.ts';
import { describeMistake, type Mistake } from '../../play/coach.ts';
import { type Command, integerOption, rulesOption, workersOption } from '../options.ts';
import { note, print, printable, printPatiently, warn } from '../output.ts';

interface ReviewArguments {
  readonly file: string;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly opening?: number;
  readonly rules?: Rules;
  readonly workers?: number;
}

function describeEnd(record: GameRecord): string {
  const [result, players] = [resultOf(record), playersOf(record)];
  const ending = typeof result === 'number' ? `won by ${players[result]}` : result ? 'drawn' : 'unfinished';
  const forfeit = record.forfeit ? `, as ${players[record.forfeit.seat]} forfeited (${record.forfeit.cause})` : '';
  return `${record.names ? `${record.names.join(' against ')}, ` : ''}${ending}${forfeit}.`;
}

function explain(record: GameRecord, mistake: Mistake): string {
  const position = formatPosition(positionsOf(record)[mistake.index]);
  const right = mistake.right.map(actionName).join(' or ');
  return `${describeMistake(mistake, playersOf(record)[mistake.seat])} In "${position}", right was ${right}.`;
}

function asText(game: number, { record, mistakes }: Review, all: boolean): string {
  const heading = `Game ${game}: ${describeEnd(record)}`;
  if (mistakes.length === 0) return printable(`${heading} ${all ? 'No mistakes.' : 'No losing action.'}`);
  return [heading, ...mistakes.map((mistake) => explain(record, mistake))].map(printable).join(all ? '\n  ' : ' ');
}

function asJson(game: number, { record, mistakes }: Review): string {
  const [result, players, positions] = [resultOf(record), playersOf(record), positionsOf(record)];
  return JSON.stringify({
    game,
    rules: record.start.rules,
    names: record.names ?? null,
    result: typeof result === 'number' ? ['first', 'second'][result] : (result ?? 'unfinished'),
    forfeit: record.forfeit ?? null,
    mistakes: mistakes.map((mistake) => ({
      ...mistake,
      player: players[mistake.seat],
      position: formatPosition(positions[mistake.index]),
    })),
  });
}

function summaryTable(summaries: ReadonlyMap<string, PlayerSummary>): string {
  const columns = { games: 'Games', wins: 'Won', draws: 'Drawn', losses: 'Lost', forfeits: 'Forfeits' };
  const keys = [...(Object.keys(columns) as (keyof typeof columns)[]), 'mistakes' as const, ...KINDS];
  const header = ['Player', ...Object.values(columns), 'Mistakes', ...Object.values(KIND_NAMES)];
  const rows = [...summaries].map(([name, summary]) => [printable(name), ...keys.map((key) => String(summary[key]))]);
  return formatTable([header, ...rows]);
}

async function runReview({ file, all = false, json, opening = 0, rules, workers }: ReviewArguments): Promise<void> {
  const summaries = new Map<string, PlayerSummary>();
  let [games, named] = [0, false];
  await withPool(workers, async (pool) => {
    for await (const { record, mistakes: found } of reviewFile(pool, file, rules, warn)) {
      const mistakes = found.filter(({ index }) => index >= opening);
      countReview(summaries, { record, mistakes });
      games++;
      named ||= record.names !== undefined;
      const shown = { record, mistakes: all ? mistakes : mistakes.filter(({ after }) => after === 'L').slice(0, 1) };
      await printPatiently(json ? asJson(games, shown) : asText(games, shown, all));
    }
  });
  if (games === 0) throw new InputError(`${file} holds no games`);
  // Scripts count on a line for each game in JSON, and in the text that release 0.1.0 gave for the same command.
  if (!json && (all || named)) print('', summaryTable(summaries));
  else note('', summaryTable(summaries));
}

export const register: Command = (parser) =>
  parser.command(
    'review <file>',
    'Show the mistakes in saved games, and sum them up for each player',
    (command) =>
      command.positional('file', { type: 'string', demandOption: true, describe: 'Game records, one a line' }).options({
        all: { type: 'boolean', describe: "Show every mistake, not only a game's first losing action" },
        json: { type: 'boolean', describe: 'Print one JSON object a line for each game' },
        opening: integerOption('opening', 0, MAX_OPENING, "Pass over each game's first actions, which were random"),
        rules: { ...rulesOption, describe: 'For records without a header' },
        workers: workersOption,
      }),
    (flags) => runReview(flags),
  );
