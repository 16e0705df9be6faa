// What happens when standard output or standard error cannot be written.
import { reasonOf } from '../node/files.ts';

/** Unless they write or serve a page, these commands only print, so they end when their reader leaves. */
const ONLY_PRINT = ['accuracy', 'analyze', 'move', 'play', 'review', 'solve', 'suite'];

export function guardStreams(words: readonly string[]): void {
  const onlyPrints = ONLY_PRINT.includes(words[0]) && !words.some((word) => /^--(web|html)(=|$)/.test(word));
  let hasFailed = false;
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early; that is no failure.
    if (error.code !== 'EPIPE' && !hasFailed) {
      hasFailed = true;
      process.stderr.write(`quarto-zero: cannot write the result to standard output: ${reasonOf(error)}\n`);
      process.exitCode = 1;
    }
    if (onlyPrints) process.exit();
  });
}
