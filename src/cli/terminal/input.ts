import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { InputError, located, messageOf, quote } from '../../base/errors.ts';
import { actionName, describePiece, parseAction } from '../../env/notation.ts';
import { type Position, piecesLeft } from '../../env/position.ts';
import { parseRecordLine } from '../../env/reading/rows.ts';
import { formatRecord, type GameRecord } from '../../env/record.ts';
import { ATTRIBUTES, type Rules } from '../../env/rules.ts';
import { readLines, readText, writeAtomically } from '../../node/files.ts';
import { OutputFile } from '../../node/output-file.ts';
import { MAX_GAMES_MEGABYTES, parseGames } from '../../play/game-text.ts';
import { gamesOf } from '../../store/records.ts';
import { printable } from '../output.ts';

const DEFAULT_FILE = 'quarto-games.txt';
const TRAITS: readonly string[] = ATTRIBUTES.flat();

function pieceDescribedBy(traits: readonly string[], position: Position): number {
  const fitting = piecesLeft(position).filter((piece) => traits.every((trait) => describePiece(piece).includes(trait)));
  if (fitting.length === 1) return fitting[0];
  const which =
    fitting.length === 0 ? 'none of the pieces left' : `several pieces: ${fitting.map(actionName).join(' ')}`;
  throw new InputError(`${quote(traits.join(' '))} fits ${which}`);
}

/** Cells and pieces by name, and then perhaps a piece by its attributes. */
export function parseActions(line: string, position: Position): number[] {
  const words = (line.toLowerCase().match(/[^\s,;]+/g) ?? []).filter((word) => word !== 'place' && word !== 'give');
  const traits = words.filter((word) => TRAITS.includes(word));
  const named = words.filter((word) => !TRAITS.includes(word)).map(parseAction);
  return traits.length > 0 ? [...named, pieceDescribedBy(traits, position)] : named;
}

/** No shell has seen this path, so quotes and a tilde are still in it. */
function typedPath(text: string): string {
  return text.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/)/, homedir);
}

/** A record's words are printed, so they must not steer the terminal. */
function withPrintableWords(record: GameRecord): GameRecord {
  const { names, forfeit } = record;
  return {
    ...record,
    ...(names && { names: [printable(names[0]), printable(names[1])] }),
    ...(forfeit && { forfeit: { ...forfeit, cause: printable(forfeit.cause) } }),
  };
}

/** `typed` is a position, a record, or a file of them. */
export function loadRecords(typed: string, rules: Rules): GameRecord[] {
  const path = typedPath(typed);
  const [place, text] = existsSync(path)
    ? [path, readText(path, MAX_GAMES_MEGABYTES)]
    : ['that is no file, and no game', typed];
  return located(place, () => parseGames(text, rules, (message) => console.log(`Note: ${printable(message)}.`))).map(
    withPrintableWords,
  );
}

/** Adds to a new file or to a file of records, so that a slip cannot harm any other. */
export async function saveRecord(typed: string, record: GameRecord): Promise<void> {
  const path = typedPath(typed) || DEFAULT_FILE;
  if (existsSync(path) && !statSync(path).isFile()) throw new InputError(`${path} is not a file`);
  const output = await OutputFile.claim(path);
  try {
    const earlier = existsSync(path) ? readLines(path, (line) => parseRecordLine(line), gamesOf(path)) : [];
    const kept = existsSync(path) ? readText(path).trimEnd() : '';
    writeAtomically(output.target(), `${kept}${kept && '\n'}${formatRecord(record)}\n`);
    console.log(`Saved the game as record ${earlier.length + 1} of ${path}.`);
  } catch (error) {
    // The game goes on, and can be saved somewhere else.
    throw new InputError(messageOf(error));
  } finally {
    output.release();
  }
}
