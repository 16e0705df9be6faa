import type { ChildProcess } from 'node:child_process';
import { quote } from '../../base/errors.ts';
import { MAX_LINE_LENGTH } from '../../base/limits.ts';
import type { Rules } from '../../env/rules.ts';
import { LineSplitter } from '../../node/lines.ts';
import { killShell, startShell } from '../../node/shell.ts';

/** How long a program has to exit once its input has ended. */
const EXIT_MS = 1000;
/** How long to wait for the last output of a program that has ended, if its child holds the pipe open. */
const LAST_OUTPUT_MS = 200;
/** A flood of output is a fault after its first line, so the rest need not be kept. */
const LINES_KEPT = 100;

export const NOTES = 'send notes to standard error';

/** What a `cmd:` player did wrong. It can cost a game, where any other error stops the command. */
export class ProgramFault extends Error {
  constructor(
    readonly kind: 'crash' | 'time-out' | 'illegal answer' | 'stray output',
    /** Such as "exited with code 3 before it answered". */
    readonly detail: string,
    message: string = detail,
  ) {
    super(message);
  }
}

/** A running program that reads lines and writes lines. */
export class AgentProcess {
  readonly #child: ChildProcess;
  readonly #lines: string[] = [];
  readonly #splitter = new LineSplitter();
  /** Why no more lines will come. */
  #end?: ProgramFault;
  #wake = (): void => {};

  constructor(command: string, rules: Rules) {
    const child = startShell(command, { QUARTO_RULES: rules });
    this.#child = child;
    // A program that has died refuses its input; its exit says more.
    child.stdin?.on('error', () => {});
    child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.on('error', (error) => this.#endWith(new ProgramFault('crash', `could not start (${error.message})`)));
    child.on('exit', (code, signal) => {
      const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
      const end = (): void => this.#endWith(new ProgramFault('crash', `${how} before it answered`));
      if (child.stdout?.readableEnded) return end();
      child.stdout?.on('end', end);
      setTimeout(end, LAST_OUTPUT_MS).unref();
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
    await this.#until(() => false, EXIT_MS);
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

  #receive(chunk: Buffer): void {
    if (this.#end || this.#lines.length >= LINES_KEPT) return;
    const lines = this.#splitter.take(chunk);
    const filled = lines.map((line) => line.trim()).filter(Boolean);
    this.#lines.push(...filled.slice(0, LINES_KEPT));
    if (this.#splitter.rest.length > MAX_LINE_LENGTH) {
      this.#endWith(new ProgramFault('stray output', `wrote a line longer than ${MAX_LINE_LENGTH} characters`));
    }
    this.#wake();
  }

  #endWith(fault: ProgramFault): void {
    this.#end ??= fault;
    this.#wake();
  }
}
