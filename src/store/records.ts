// Files of game records, one a line, of any size.

import { appendFileSync, closeSync, openSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { GameFinder } from '../env/reading/games.ts';
import { formatRecord, type GameRecord } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import { fillAtomically, reasonOf, setAside } from '../node/files.ts';
import { streamLines } from '../node/lines.ts';
import type { OutputFile } from '../node/output-file.ts';

const EMPTY_ROW = /^[\s,;"]*$/;
const CHARACTERS_AT_ONCE = 2 ** 16;

/** Finds the games of this file, for `readLines` or `streamEntries`. */
export function gamesOf(path: string, rules: Rules = 'standard', warn?: (message: string) => void): GameFinder {
  return new GameFinder(rules, (line) => `${path}:${line}`, warn);
}

/** Saves games as they come. It opens the file at the first, so a command that fails at once leaves it as it was. */
export class RecordWriter {
  #file?: number;
  #resumed = false;

  /** `onSetAside` is told where the games that the file held before have gone. */
  constructor(
    readonly output: OutputFile,
    private readonly onSetAside: (path: string) => void,
  ) {}

  /**
   * Makes new games follow the file's own lines, each as `edit` gives it. Nothing else changes but the encoding, the
   * line ends and empty rows, which become those of the lines to come.
   */
  async resume(edit: (text: string, line: number) => string): Promise<void> {
    const { path } = this.output;
    async function* pieces(): AsyncGenerator<string> {
      let piece = '';
      for await (const { text, line } of streamLines(path)) {
        const edited = edit(text, line);
        if (!EMPTY_ROW.test(edited)) piece += `${edited}\n`;
        if (piece.length < CHARACTERS_AT_ONCE) continue;
        yield piece;
        piece = '';
      }
      yield piece;
    }
    await fillAtomically(this.output.target(), (file) => writeFile(file, pieces()));
    await this.output.followFile();
    this.#resumed = true;
  }

  async add(record: GameRecord): Promise<void> {
    try {
      // The path may be a pipe, whose reader would leave if it were closed between games.
      appendFileSync(this.output.descriptor ?? this.#file ?? (await this.#open()), `${formatRecord(record)}\n`);
    } catch (error) {
      throw new Error(`cannot write ${this.output.path}: ${reasonOf(error)}`);
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  async #open(): Promise<number> {
    const { path } = this.output;
    const found = statSync(path, { throwIfNoEntry: false });
    try {
      if (!this.#resumed && found?.isFile() && found.size > 0) this.onSetAside(setAside(this.output.target(), 'old'));
    } catch (error) {
      throw new Error(`its games cannot be kept under another name (${reasonOf(error)}); name another file`);
    }
    this.#file = openSync(path, 'a');
    await this.output.followFile();
    return this.#file;
  }
}
