import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** For `test.runIf`: says what is missing, and with QUARTO_REQUIRE_ALL set fails rather than skips. */
export function needs(what: string, found: unknown): boolean {
  if (found) return true;
  if (process.env.QUARTO_REQUIRE_ALL) throw new Error(`these tests need ${what}`);
  process.stderr.write(`Skipping the tests that need ${what}\n`);
  return false;
}
