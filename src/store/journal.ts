import { appendFileSync, existsSync } from 'node:fs';
import { InputError, messageOf, quote } from '../base/errors.ts';
import { formatPosition } from '../env/notation.ts';
import type { Position } from '../env/position.ts';
import { readText, reasonOf, writeAtomically } from '../node/files.ts';

const VERSION = 'v1';
const ENTRY = /^([0-9a-f./]{19} [0-9a-f-])\t(-?\d{1,3})$/;

/** The answers of a long job, a line each after a header, written as they come so that the job can resume. */
export class Journal {
  readonly #answers = new Map<string, number>();

  /** `job` names the work, such as "proof standard"; the journal of another is refused. */
  constructor(
    private readonly path: string,
    job: string,
  ) {
    const header = `quarto-zero journal ${VERSION} ${job}`;
    const [first, ...rest] = ((existsSync(path) && readText(path)) || header).toLowerCase().split('\n');
    if (first.trim() !== header) {
      throw new InputError(`${path}:1: expected "${header}", not ${quote(first)}; name another --journal`);
    }
    // A kill may have cut the last line short, so only lines that were ended count.
    const lines = rest.slice(0, -1);
    for (const [index, line] of lines.entries()) {
      const entry = ENTRY.exec(line.trim());
      if (entry) this.#answers.set(entry[1], Number(entry[2]));
      else if (line.trim() !== '') throw new InputError(`${path}:${index + 2}: damaged line ${quote(line)}; delete it`);
    }
    try {
      writeAtomically(path, [header, ...lines, ''].join('\n'));
    } catch (error) {
      throw new InputError(messageOf(error));
    }
  }

  get size(): number {
    return this.#answers.size;
  }

  /** The recorded answer, or else the one that `search` finds, which is then recorded. */
  async answer(position: Position, search: () => Promise<number>): Promise<number> {
    const key = formatPosition(position);
    const known = this.#answers.get(key);
    if (known !== undefined) return known;
    const found = await search();
    try {
      appendFileSync(this.path, `${key}\t${found}\n`);
    } catch (error) {
      throw new Error(`cannot write ${this.path}: ${reasonOf(error)}`);
    }
    this.#answers.set(key, found);
    return found;
  }
}
