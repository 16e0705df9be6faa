import { InputError } from '../../base/errors.ts';
import { OutputFile } from '../../node/output-file.ts';
import { writeReport } from '../../report/write-report.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { runsIn } from '../../store/runs.ts';
import { defineCommand, type Flags, textOption } from '../options.ts';
import { print } from '../output.ts';

const OPTIONS = {
  logs: {
    type: 'string',
    array: true,
    demandOption: true,
    describe: 'Runs, by their names or folders, or a folder of them',
  },
  out: { ...textOption('The HTML file to write'), demandOption: true },
} as const;

/** A folder of runs, such as `logs`, stands for all of them. The report says why any other text names no log. */
function logsIn(text: string): string[] {
  const logs = runsIn(text).flatMap((run) => run.logs ?? []);
  return logs.length > 0 ? logs : [text];
}

async function run({ logs, out }: Flags<typeof OPTIONS>): Promise<void> {
  if (!/\.html?$/i.test(out)) throw new InputError(`--out must name an .html file, not ${out}`);
  const target = (await OutputFile.claim(out, FILE_KINDS.report)).target();
  writeReport(logs.flatMap(logsIn), target);
  print(out);
}

export default defineCommand(
  'report <logs..>',
  'Write an HTML report of one training run, or compare several',
  OPTIONS,
  run,
);
