export type FaultKind = 'crash' | 'time-out' | 'illegal answer' | 'stray output';

/** What a `cmd:` player did wrong. It can cost a game, where any other error stops the command. */
export class ProgramFault extends Error {
  constructor(
    readonly kind: FaultKind,
    /** Such as "exited with code 3 before it answered". */
    readonly detail: string,
    message: string = detail,
  ) {
    super(message);
  }
}
