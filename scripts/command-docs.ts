// Writes docs/commands.md from the commands' own declarations: npm run docs:commands
import { readFileSync, writeFileSync } from 'node:fs';
import type { Argv, Options } from 'yargs';
import { loadCommands } from '../src/cli/commands/index.ts';
import { packagePath } from '../src/node/package.ts';

const PAGE = packagePath('docs', 'commands.md');
/** An option that this many commands declare alike is described once. */
const SHARED_BY = 3;

interface Declared {
  readonly name: string;
  readonly describe: string;
}

const commands: { usage: string; about: string; options: Declared[] }[] = [];

function record(name: string, { describe = '', hidden }: Options): void {
  if (!hidden) commands.at(-1)?.options.push({ name, describe });
}

/** It stands in for yargs, and keeps what it is told. */
const recorder = {
  command(usage: string, about: string, declare: (parser: unknown) => void): void {
    commands.push({ usage, about, options: [] });
    declare(recorder);
  },
  positional: record,
  option: (name: string, declared: Options): void =>
    record(`--${name}${declared.type === 'boolean' ? '' : ' …'}`, declared),
};
for (const register of await loadCommands('')) register(recorder as unknown as Argv);

function itemOf({ name, describe }: Declared): string {
  return `- \`${name}\`: ${describe}.`;
}

const groups = new Map<string, Declared[]>();
for (const option of commands.flatMap(({ options }) => options))
  groups.set(itemOf(option), [...(groups.get(itemOf(option)) ?? []), option]);
const common = [...groups.values()].filter((group) => group.length >= SHARED_BY).map(([option]) => option);
// A name that has two common meanings would not say which a command takes.
const shared = new Set(
  common.filter(({ name }) => common.filter((other) => other.name === name).length === 1).map(itemOf),
);

const sections = commands.map(({ usage, about, options }) => {
  const names = options.filter((option) => shared.has(itemOf(option))).map(({ name }) => `\`${name.split(' ')[0]}\``);
  const items = options.map(itemOf).filter((item) => !shared.has(item));
  if (names.length > 0) items.push(`- [Shared](#shared-options): ${names.join(', ')}.`);
  return `## ${usage.split(' ')[0]}\n\n\`${usage}\`: ${about}.\n\n${items.join('\n')}\n`;
});

const current = `# Commands

Run a command as \`npx quarto-zero COMMAND\`. Results go to standard output, and progress to standard error. Bad input exits with 2, and other failures with 1.
An option that is shown with \`…\` takes a value. \`npm run docs:commands\` makes this page from the code.

## Shared options

${[...shared].join('\n')}

${sections.join('\n')}`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, current);
else if (current !== readFileSync(PAGE, 'utf8'))
  throw new Error('docs/commands.md differs from the commands; run npm run docs:commands');
