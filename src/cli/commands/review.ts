import { InputError, quote } from '../../base/errors.ts';
import { counted, formatTable, type TextTable } from '../../base/format.ts';
import { MAX_OPENING } from '../../env/opening.ts';
import { countReview, type PlayerSummary, playersOf, reviewFile } from '../../eval/accuracy/review.ts';
import { OutputFile } from '../../node/output-file.ts';
import { withPool } from '../../node/pool.ts';
import type { ShownGame } from '../../report/results/review.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { defineCommand, type Flags, integerOption, option, rulesOption, workersOption } from '../options.ts';
import { note, print, printable, printPatiently, warn } from '../output.ts';
import { htmlOption } from '../player-options.ts';
import { asBoards, asJson, asText, playerSummaryTable } from '../review-display.ts';

/** A page draws at most this many mistakes, since each takes about 15 kB. */
const MOST_BOARDS = 1000;
const NAMES_SHOWN = 20;

const OPTIONS = {
  file: { type: 'string', demandOption: true, describe: 'Game records, one a line' },
  all: { type: 'boolean', describe: "Show every mistake, not only a game's first losing action" },
  summary: { type: 'boolean', describe: "Print only each player's summary" },
  player: option('Keep to this player: a name, or first or second', (name) => name),
  html: htmlOption,
  json: { type: 'boolean', describe: 'Print one JSON object a line for each game' },
  opening: integerOption('opening', 0, MAX_OPENING, "Pass over each game's first actions, which were random"),
  rules: { ...rulesOption, describe: 'For records without a header' },
  workers: workersOption,
} as const;

/** Compares names in any letter case. Unnamed players are also called "first" and "second". */
function isCalled(name: string, wanted: string = name): boolean {
  return [wanted, `the ${wanted} player`].some((each) => each.toLowerCase() === name.toLowerCase());
}

async function writePage(
  html: OutputFile,
  about: string,
  summary: TextTable,
  games: readonly ShownGame[],
  mistakes: number,
): Promise<void> {
  const { reviewPage } = await import('../../report/results/review.ts');
  const drawn = games.flatMap((game) => game.mistakes).length;
  const cutShort =
    drawn < mistakes ? `Only the first ${drawn} of ${mistakes} mistakes are drawn; --player shows fewer.` : '';
  if (cutShort) note(cutShort);
  await html.write(reviewPage(printable(`${about} ${cutShort}`), summary, games));
}

async function run(flags: Flags<typeof OPTIONS>): Promise<void> {
  const { file, all = false, player, json, opening = 0 } = flags;
  const html = flags.html === undefined ? undefined : await OutputFile.claim(flags.html, FILE_KINDS.reviewPage);
  const [summaries, boards] = [new Map<string, PlayerSummary>(), [] as ShownGame[]];
  let [games, mistakesInAll, named] = [0, 0, false];
  await withPool(flags.workers, async (pool) => {
    for await (const { record, mistakes: found } of reviewFile(pool, file, flags.rules, warn)) {
      const wanted = playersOf(record).map((name) => isCalled(name, player));
      const mistakes = found.filter(({ index, seat }) => index >= opening && wanted[seat]);
      countReview(summaries, { record, mistakes });
      games++;
      named ||= record.names !== undefined;
      if (html && mistakes.length > 0 && mistakesInAll < MOST_BOARDS)
        boards.push(asBoards(games, { record, mistakes }));
      mistakesInAll += mistakes.length;
      if (flags.summary || !wanted.includes(true)) continue;
      const shown = { record, mistakes: all ? mistakes : mistakes.filter(({ after }) => after === 'L').slice(0, 1) };
      await printPatiently(json ? asJson(games, shown) : asText(games, shown, all));
    }
  });
  if (games === 0) throw new InputError(`${file} holds no games`);
  const chosen = new Map([...summaries].filter(([name]) => isCalled(name, player)));
  if (chosen.size === 0) {
    const names = [...summaries.keys()].slice(0, NAMES_SHOWN).map(quote).join(', ');
    throw new InputError(`${file} has no player called ${quote(String(player))}; it has ${names}`);
  }
  const table = playerSummaryTable(chosen);
  if (flags.summary) print(json ? JSON.stringify({ games, players: Object.fromEntries(chosen) }) : formatTable(table));
  // Scripts count on a line for each game in JSON, and in the text of unnamed games.
  else (!json && (all || named) ? print : note)('', formatTable(table));
  if (html) await writePage(html, `${counted(games, 'game')} in ${file}.`, table, boards, mistakesInAll);
}

export default defineCommand(
  'review <file>',
  'Show the mistakes in saved games, and sum them up for each player',
  OPTIONS,
  run,
);
