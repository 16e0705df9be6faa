import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { OutputFile } from '../../node/output-file.ts';
import { writeReport } from '../../report/write-report.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { defineCommand, type Flags, textOption } from '../options.ts';
import { print } from '../output.ts';

const OPTIONS = {
  logs: {
    type: 'string',
    array: true,
    demandOption: true,
    describe: "Runs' log folders, such as logs/default, or a folder of them",
  },
  out: { ...textOption('The HTML file to write'), demandOption: true },
} as const;

function isRunLog(folder: string): boolean {
  return existsSync(join(folder, 'run.json'));
}

/** A folder of runs, such as `logs`, stands for all of them. */
function runsIn(folder: string): string[] {
  if (isRunLog(folder) || !existsSync(folder) || !statSync(folder).isDirectory()) return [folder];
  const runs = readdirSync(folder)
    .map((name) => join(folder, name))
    .filter(isRunLog);
  return runs.length > 0 ? runs : [folder];
}

async function run({ logs, out }: Flags<typeof OPTIONS>): Promise<void> {
  if (!/\.html?$/i.test(out)) throw new InputError(`--out must name an .html file, not ${out}`);
  const target = (await OutputFile.claim(out, FILE_KINDS.report)).target();
  writeReport(logs.flatMap(runsIn), target);
  print(out);
}

export default defineCommand(
  'report <logs..>',
  'Write an HTML report of one training run, or compare several',
  OPTIONS,
  run,
);
