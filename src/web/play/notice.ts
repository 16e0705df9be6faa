import { InputError } from '../../base/errors.ts';
import { byId, setText } from './dom.ts';

/** A message that goes at the next click. */
export function notify(message: string): void {
  setText(byId('notice'), message);
}

/** Bad input gets a message, and leaves everything as it was. */
export async function guarded(what: string, change: () => unknown): Promise<void> {
  try {
    await change();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notify(`Cannot ${what}: ${error.message}.`);
  }
}

/** A failure stays for as long as the work that failed is needed. */
export function showFailure(failure: Error | undefined): void {
  byId('failure').hidden = !failure;
  setText(byId('failure-text'), failure ? `Something failed: ${failure.message}. Your game is kept.` : '');
}
