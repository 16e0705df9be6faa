// Turns the logs of runs into one HTML report, with a verdict for each run. The data travels inside the file, where the
// script in page/ plots it. The pages of `evaluate`, `tournament` and `review` are in results/.
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { methodDefaults } from '../config/files.ts';
import { KEY_PATHS } from '../config/keys.ts';
import { valuesOf } from '../config/load.ts';
import { valueAt } from '../config/schema.ts';
import { portableConfig, portablePath } from '../config/stored.ts';
import { RULE_SETS, type Rules } from '../env/rules.ts';
import { shippedSuite } from '../eval/accuracy/accuracy.ts';
import { mean } from '../eval/statistics.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { definitionOf } from '../model/network.ts';
import { readCsv } from '../node/csv.ts';
import { writeAtomically } from '../node/files.ts';
import { packagePath } from '../node/package.ts';
import { readRatings } from '../store/ratings.ts';
import { type RunLog, readRunLog } from '../store/run-log.ts';
import { type Baseline, distinctLabels, type ReportData, type Verdict } from './data.ts';
import { AFTER_DATA, BEFORE_DATA } from './page.generated.ts';
import { type Rate, verdictOf } from './verdict.ts';

export function shippedBaselines(rules: Rules): Baseline[] {
  return readCsv(packagePath('data', `baselines-${rules}.csv`)).map((row) => ({
    name: row.player,
    mistakes: {
      early: Number(row.mistakes_early),
      middle: Number(row.mistakes_middle),
      late: Number(row.mistakes_late),
    },
  }));
}

/** Each method's own search with nothing learned. */
const CONTROLS: Readonly<Record<MethodName, string>> = {
  turns: 'mcts:200',
  questions: 'mcts:200,method=questions',
  puct: 'mcts:200,method=puct',
};

function methodOf({ method, config }: RunLog): MethodName {
  if (method && Object.hasOwn(METHODS, method)) return method as MethodName;
  return definitionOf({ type: String(valueAt(config, 'network.type')) }).method;
}

function defaultsOf(method: MethodName): Record<string, string> {
  const defaults = valuesOf(methodDefaults(method));
  return Object.fromEntries(KEY_PATHS.map((path) => [path, String(valueAt(defaults, path))]));
}

function baselinesFor(runs: readonly RunLog[]): Baseline[] {
  const fits = ({ name }: Baseline): boolean =>
    !name.startsWith('mcts') || runs.some((run) => CONTROLS[methodOf(run)] === name);
  const used = RULE_SETS.filter((rules) => runs.some((run) => run.config.rules === rules));
  return used.flatMap((rules) =>
    shippedBaselines(rules)
      .filter(fits)
      .map((line) => (used.length > 1 ? { ...line, name: `${line.name} (${rules})` } : line)),
  );
}

function chanceFor({ config }: RunLog): Rate {
  const rules = RULE_SETS.find((name) => name === config.rules) ?? 'standard';
  const positions = shippedSuite(rules, 'validation').length;
  const { mistakes } = shippedBaselines(rules).find(({ name }) => name === 'safe') as Baseline;
  return { percent: mean(Object.values(mistakes)), positions };
}

/** However a folder is spelled or linked to, it counts once. */
function distinctFolders(folders: readonly string[]): string[] {
  const identities = folders.map((folder) => (existsSync(folder) ? realpathSync.native(folder) : folder));
  return folders.filter((_, index) => identities.indexOf(identities[index]) === index);
}

/** A run's name, and then more and more of its path, for runs that were set aside or have another `--out`. */
function possibleLabels({ name }: RunLog, folder: string): string[] {
  const parts = resolve(folder).split(sep);
  if (parts.at(-2) === 'logs') parts.splice(-2, 1);
  return [name, ...parts.map((_, depth) => parts.slice(-1 - depth).join('/'))];
}

/** Writes one HTML file that needs no other file and no network, and gives what it shows. */
export function writeReport(logFolders: readonly string[], file: string): ReportData {
  const folders = distinctFolders(logFolders);
  const logs = folders.map(readRunLog);
  const labels = distinctLabels(logs.map((log, index) => possibleLabels(log, folders[index])));
  const runs = logs.map((log, index) => ({
    ...log,
    // Logs from before 0.4.0 hold absolute paths, and people share reports.
    config: portableConfig(log.config, folders[index]),
    from: log.from && portablePath(log.from, folders[index]),
    name: labels[index],
    method: methodOf(log),
    defaults: defaultsOf(methodOf(log)),
    verdict: verdictOf(log, chanceFor(log)),
    ratings: readRatings(folders[index]),
  }));
  const data: ReportData = { runs, baselines: baselinesFor(runs) };
  // Without "<", nothing in the data can end its script element.
  writeAtomically(file, BEFORE_DATA + JSON.stringify(data).replaceAll('<', '\\u003c') + AFTER_DATA);
  return data;
}

/** Rewrites the report in a run's log folder, and gives its verdict. A failure is no reason to stop training. */
export function updateRunReport(logs: string, warn: (message: string) => void): Verdict | undefined {
  try {
    return writeReport([logs], join(logs, 'report.html')).runs[0].verdict;
  } catch (error) {
    warn(`the report is out of date: ${messageOf(error)}`);
    return undefined;
  }
}
