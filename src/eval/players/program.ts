import type { ChildProcess } from 'node:child_process';
import { quote } from '../../base/errors.ts';
import { MAX_LINE_LENGTH } from '../../base/limits.ts';
import type { Rules } from '../../env/rules.ts';
import { killShell, startShell } from '../../node/shell.ts';
import { ProgramFault } from './program-fault.ts';

/** For a program to leave by itself once its input has ended. */
const FAREWELL_MS = 1000;
/** For the last output of a program that has ended, if a child holds the pipe open. */
const LAST_WORDS_MS = 200;
/** A flood of output is a fault after its first line, so the rest need not be kept. */
const LINES_KEPT = 100;

export const NOTES = 'send notes to standard error';

/** A running program that reads lines and writes lines. */
export class Program {
  readonly #child: ChildProcess;
  readonly #lines: string[] = [];
  #partialLine = '';
  /** Why no more lines will come. */
  #end?: ProgramFault;
  #wake = (): void => {};

  constructor(command: string, rules: Rules) {
    const child = startShell(command, { QUARTO_RULES: rules });
    this.#child = child;
    // A program that has died refuses its input; its exit says more.
    child.stdin?.on('error', () => {});
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.#receive(text));
    child.on('error', (error) => this.#endWith(new ProgramFault('crash', `could not start (${error.message})`)));
    child.on('exit', (code, signal) => {
      const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
      const end = (): void => this.#endWith(new ProgramFault('crash', `${how} before it answered`));
      if (child.stdout?.readableEnded) return end();
      child.stdout?.on('end', end);
      setTimeout(end, LAST_WORDS_MS).unref();
    });
  }

  get exitCode(): number | null {
    return this.#child.exitCode;
  }

  async ask(line: string, seconds: number): Promise<string> {
    await this.requireSilence(0);
    this.#child.stdin?.write(`${line}\n`);
    await this.#until(() => this.#lines.length > 0, 1000 * seconds);
    const answer = this.#lines.shift();
    if (answer !== undefined) return answer;
    const late = `gave no answer within ${seconds} s (does it flush its output? --move-time sets the limit)`;
    throw this.#end ?? new ProgramFault('time-out', late);
  }

  /** Writes a last line, ends the input, and gives all that the program writes before it leaves. */
  async askLast(line: string, seconds: number): Promise<string[]> {
    this.#child.stdin?.end(`${line}\n`);
    await this.#until(() => this.#lines.length >= LINES_KEPT, 1000 * seconds);
    return this.#lines.splice(0);
  }

  /** Kept for later, a line that nobody asked for would be taken for the answer to the next position. */
  async requireSilence(milliseconds: number): Promise<void> {
    await this.#until(() => this.#lines.length > 0, milliseconds);
    const [extra] = this.#lines;
    if (extra !== undefined) throw new ProgramFault('stray output', `wrote the extra line ${quote(extra)} (${NOTES})`);
  }

  /** Gives the program a moment to leave by itself, and then kills what is left of it. */
  async stop(): Promise<void> {
    this.#child.stdin?.end();
    await this.#until(() => false, FAREWELL_MS);
    await this.kill();
  }

  kill(): Promise<void> {
    return killShell(this.#child);
  }

  /** Also returns when the program has ended, or the time is up. */
  async #until(holds: () => boolean, milliseconds: number): Promise<void> {
    if (milliseconds === 0 || this.#end || holds()) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      // Output that came in time, while this thread was busy, is read before an immediate runs.
      timer = setTimeout(() => setImmediate(resolve), milliseconds);
      this.#wake = () => (this.#end || holds()) && resolve();
    });
    clearTimeout(timer);
  }

  #receive(text: string): void {
    if (this.#end || this.#lines.length >= LINES_KEPT) return;
    const lines = (this.#partialLine + text).split('\n');
    this.#partialLine = lines.pop() ?? '';
    const filled = lines.map((line) => line.trim()).filter(Boolean);
    this.#lines.push(...filled.slice(0, LINES_KEPT));
    if (this.#partialLine.length > MAX_LINE_LENGTH) {
      this.#endWith(new ProgramFault('stray output', `wrote a line longer than ${MAX_LINE_LENGTH} characters`));
    }
    this.#wake();
  }

  #endWith(fault: ProgramFault): void {
    this.#end ??= fault;
    this.#wake();
  }
}
