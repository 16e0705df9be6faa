import {
  type Command,
  integerOption,
  moveTimeOption,
  option,
  rulesOption,
  seedOption,
  textOption,
  workersOption,
} from '../options.ts';

const lowerCaseOption = (describe: string): ReturnType<typeof textOption> =>
  option(describe, (text) => text.toLowerCase());

const playCommand: Command = (parser) =>
  parser.command(
    'play [player]',
    'Play a game with a coach, in the terminal or the browser',
    (command) =>
      command
        .positional('player', {
          type: 'string',
          describe:
            'beginner, careful, tactician, network (the default), champion, person, any player, or the path of a model',
        })
        .options({
          web: { type: 'boolean', describe: 'Serve the play page on this machine' },
          port: {
            ...integerOption('port', 0, 65_535, "The page's port (default: 4416, or else a free one)"),
            implies: 'web',
          },
          rules: rulesOption,
          second: { type: 'boolean', describe: 'Let the opponent give the first piece' },
          seed: seedOption,
          'move-time': moveTimeOption,
          workers: { ...workersOption, describe: 'Has no effect on a single game' },
        }),
    async (options) => (await import('../play.ts')).play(options),
  );

const exportCommand: Command = (parser) =>
  parser.command(
    'export [path]',
    'Write a model for TF.js, as a static site, or as ONNX',
    (command) =>
      command
        .positional('path', {
          type: 'string',
          describe: 'A run, a checkpoint or an export (default: the shipped model)',
        })
        .options({
          out: { ...textOption('The folder to write to'), demandOption: true },
          format: lowerCaseOption('tfjs (the default), web or onnx'),
          rules: rulesOption,
          force: { type: 'boolean', describe: 'Overwrite files of the same names' },
        }),
    async (options) => (await import('../export.ts')).runExport(options),
  );

export const PLAYING_COMMANDS: readonly Command[] = [playCommand, exportCommand];
