// Small parts that every folder uses: errors, seeded random numbers, limits and formatting. This file tells a fault in the
// user's input from any other, and puts the file and line in front of its message.

/** A fault in what the user gave us. The command line prints its message alone and exits with 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function placed(place: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${place}: ${error.message}`, { cause: error }) : error;
}

/** Runs `read`, and puts `place` (a file and line, say) in front of any complaint about the input. */
export function located<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw placed(place, error);
  }
}

export function locatedAsync<T>(place: string, read: () => Promise<T>): Promise<T> {
  return read().catch((error) => Promise.reject(placed(place, error)));
}

/** Runs `read`, and gives `undefined` if it refuses its input. Any other error is thrown. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const QUOTE_LIMIT = 60;

/** Users' text for a message: short, and with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTE_LIMIT ? `${text.slice(0, QUOTE_LIMIT)}...` : text);
}

/** Refuses a stored format version that we cannot read. A higher number means a newer release; all else is damage. */
export function requireVersion(subject: string, found: unknown, ...readable: readonly number[]): void {
  if (readable.includes(found as number)) return;
  if (Number.isInteger(found) && (found as number) > Math.max(...readable))
    throw new InputError(`${subject} has format version ${found}, which needs a newer quarto-zero`);
  const written = found === undefined ? 'missing' : JSON.stringify(found).slice(0, QUOTE_LIMIT);
  throw new InputError(
    `${subject} is damaged: its format version is ${written}, not the number ${readable.join(' or ')}`,
  );
}

/** The error for a JavaScript caller who passed the wrong kind of argument. `advice` says how to get the right one. */
export function wrongArgument(given: unknown, wanted: string, advice: string): InputError {
  if (given instanceof Promise) return new InputError(`expected ${wanted}, not a promise; await it`);
  const found =
    typeof given === 'string'
      ? `the string ${quote(given)}`
      : given && typeof given === 'object'
        ? 'this object'
        : String(given);
  return new InputError(`expected ${wanted}, not ${found}; ${advice}`);
}

export function requireInteger(name: string, value: number, min: number, max: number): number {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new InputError(`${name} must be a whole number from ${min} to ${max}, not ${value}`);
  }
  return value;
}
