import { type Command, textOption } from '../options.ts';

const report: Command = (parser) =>
  parser.command(
    'report <logs..>',
    'Write an HTML report of one training run, or compare several',
    (command) =>
      command
        .positional('logs', {
          type: 'string',
          array: true,
          demandOption: true,
          describe: "Runs' log folders, such as logs/default, or a folder of them",
        })
        .options({ out: { ...textOption('The HTML file to write'), demandOption: true } }),
    async (options) => (await import('../report.ts')).runReport(options),
  );

export const REPORTING_COMMANDS: readonly Command[] = [report];
