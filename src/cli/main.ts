#!/usr/bin/env node
// The command line. Each file in `commands` declares one command's options, calls the library's parts and prints.
// Results go to standard output and all else to standard error. The exit code is 2 for bad input and 1 for other faults.

import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { InputError, messageOf } from '../base/errors.ts';
import { VERSION } from '../node/package.ts';
import { loadCommands } from './commands/index.ts';
import { checkSpelling, mendWords } from './spelling.ts';
import { guardStreams } from './streams.ts';

/** A queue URL in the wrong place is echoed like any other bad argument, perhaps cut short before its "@". */
function withoutPasswords(text: string): string {
  return text.replace(/(rediss?:\/\/)(?!\[?USER:)(?:\S*@|\S*\.\.\.)/gi, '$1***@');
}

try {
  const words = mendWords(hideBin(process.argv));
  guardStreams(words);
  const parser = yargs(words)
    .scriptName('quarto-zero')
    .locale('en')
    // Positions such as "1e00" and names such as "007" must stay text.
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'greedy-arrays': false,
      'dot-notation': false,
    })
    .middleware((flags, command?: unknown) => checkSpelling(words, flags, command), true)
    .demandCommand(1, 'name a command')
    .recommendCommands()
    .strict()
    .version(VERSION)
    .fail((message: string | null, error: Error | undefined) => {
      throw message ? new InputError(`${message} (see "quarto-zero --help")`) : error;
    });
  for (const register of await loadCommands(words[0])) register(parser);
  await parser.parseAsync();
} catch (error) {
  process.stderr.write(`quarto-zero: ${withoutPasswords(messageOf(error))}\n`);
  if (process.env.QUARTO_DEBUG) console.error(withoutPasswords(String((error as Error).stack)));
  process.exitCode = error instanceof InputError ? 2 : 1;
}
