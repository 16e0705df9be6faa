// The protocol of `cmd:` players: which lines are answers, and what happens after a fault.
import { InputError, messageOf, quote } from '../../base/errors.ts';
import { formatPosition } from '../../env/notation.ts';
import { type Position, play } from '../../env/position.ts';
import type { Player } from '../../players/player.ts';
import { AgentProcess, NOTES, ProgramFault } from './program.ts';

/** Added to the time for the first answer after each start. */
const START_SECONDS = 10;
/** How long a program must be silent after its first answer, which might be a note that is just a number. */
const SETTLE_MS = 50;
/** The shell's exit codes for a program that it cannot run or find. */
const CANNOT_START = [126, 127];

interface Reply {
  readonly line: string;
  /** The last field, if that is a whole number. */
  readonly action?: number;
  /** The other fields less any figures and pieces; none if the number stands alone, or after the position. */
  readonly wording?: string;
}

function readReply(line: string, position: Position): Reply {
  const fields = line.split(/\s+/);
  const last = fields.pop() ?? '';
  const plain = fields.length === 0 || fields.join(' ').toLowerCase() === formatPosition(position);
  const words = fields.filter((field) => /[a-z]{2}/i.test(field) && !/[\d/]/.test(field));
  return { line, action: /^\d+$/.test(last) ? Number(last) : undefined, wording: plain ? undefined : words.join(' ') };
}

function legalAction({ line, action }: Reply, position: Position): number {
  try {
    if (action === undefined) throw new Error(`the last field must be an action number from 0 to 31; ${NOTES}`);
    play(position, action);
    return action;
  } catch (error) {
    throw new ProgramFault('illegal answer', `gave the illegal answer ${quote(line)} (${messageOf(error)})`);
  }
}

class CommandPlayer implements Player {
  #program?: AgentProcess;
  #hasAnswered = false;
  /** Wordings that have proved to be this program's way to answer. */
  readonly #wordings = new Set<string>();

  constructor(
    private readonly command: string,
    private readonly moveTime: number,
  ) {}

  async act(position: Position): Promise<number> {
    const starting = !this.#program;
    this.#program ??= new AgentProcess(this.command, position.rules);
    const program = this.#program;
    try {
      const seconds = this.moveTime + (starting ? START_SECONDS : 0);
      const reply = readReply(await program.ask(formatPosition(position), seconds), position);
      this.#hasAnswered = true;
      if (reply.action !== undefined) {
        await this.#checkWording(program, reply, position, seconds);
        await program.requireSilence(starting ? SETTLE_MS : 0);
      }
      return legalAction(reply, position);
    } catch (error) {
      this.#program = undefined;
      await program.kill();
      throw this.#explained(error, program, position);
    }
  }

  async close(): Promise<void> {
    const running = this.#program;
    this.#program = undefined;
    await running?.stop();
  }

  /**
   * "bestmove 17" is an answer and "Agent version 17" is not, which only a count can tell: asked once more and
   * then left without input, a program that answers in words writes exactly one more such line.
   */
  async #checkWording(
    program: AgentProcess,
    { line, wording }: Reply,
    position: Position,
    seconds: number,
  ): Promise<void> {
    if (wording === undefined || this.#wordings.has(wording)) return;
    const rest = await program.askLast(formatPosition(position), seconds);
    const numbered = rest.map((each) => readReply(each, position)).filter(({ action }) => action !== undefined);
    if (numbered.length !== 1 || numbered[0].wording === undefined) {
      throw new ProgramFault('stray output', `wrote ${quote(line)}, which is not its answer (${NOTES})`);
    }
    this.#wordings.add(wording);
    await this.close();
  }

  #explained(error: unknown, { exitCode }: AgentProcess, position: Position): unknown {
    if (!(error instanceof ProgramFault)) return error;
    const told = (what: string): string => `cmd:${this.command} ${what} in position "${formatPosition(position)}"`;
    return !this.#hasAnswered && CANNOT_START.includes(exitCode ?? 0)
      ? new InputError(told(`could not start (exit code ${exitCode})`))
      : new ProgramFault(error.kind, error.detail, told(error.detail));
  }
}

/** Someone's program, started at the first position and again after each fault. It takes one position at a time. */
export function commandPlayer(command: string, moveTime: number): Player {
  return new CommandPlayer(command, moveTime);
}
