import { messageOf } from '../../base/errors.ts';

/**
 * A value in the browser's storage. Every change starts from what is there now, so that tabs do not undo each other.
 * Where storage is blocked or full, the value lasts as long as the page.
 */
export class Stored<T> {
  #text: string | null = null;

  constructor(
    private readonly key: string,
    private last: T,
    private readonly parse: (text: string) => T,
    private readonly format: (value: T) => string,
    private readonly warn: (message: string) => void,
  ) {}

  get value(): T {
    const text = readStorage(this.key);
    if (text === null || text === this.#text) return this.last;
    this.#text = text;
    try {
      this.last = this.parse(text);
    } catch (error) {
      // The next change would overwrite it, and a newer page may be able to read it.
      writeStorage(`${this.key} set aside`, text);
      this.warn(`What this browser kept cannot be read, and was set aside: ${messageOf(error)}.`);
    }
    return this.last;
  }

  change(next: (value: T) => T): void {
    this.last = next(this.value);
    const text = this.format(this.last);
    if (writeStorage(this.key, text)) this.#text = text;
  }
}

export function readStorage(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function writeStorage(key: string, text: string): boolean {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
