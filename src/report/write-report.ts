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
import { PHASES, phaseOf } from '../env/suite.ts';
import { chanceOfMistake, chancePercent, shippedSuite } from '../eval/accuracy/accuracy.ts';
import { mean } from '../eval/statistics.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { definitionOf } from '../model/network.ts';
import { readCsv } from '../node/csv.ts';
import { writeAtomically } from '../node/files.ts';
import { packagePath } from '../node/package.ts';
import { matchOfBest } from '../store/closing-match.ts';
import { readRatings } from '../store/ratings.ts';
import { type RunLog, readRunLog } from '../store/run-log.ts';
import { type Baseline, distinctLabels, type ReportData, rulesOf, type Verdict } from './data.ts';
import { AFTER_DATA, BEFORE_DATA } from './page.generated.ts';
import { verdictOf } from './verdict.ts';

/** A run that has written nothing for this long, and for five times its usual iteration, is taken to have been killed. */
const PATIENCE_SECONDS = 1800;

/** The figures of `safe` are computed, since one sample of its random choices is several points off. */
function readBaselines(rules: Rules): Baseline[] {
  const suite = shippedSuite(rules, 'validation');
  return readCsv(packagePath('data', `baselines-${rules}.csv`)).map((row) => {
    const [early, middle, late] = PHASES.map((phase) =>
      row.player === 'safe'
        ? 100 * mean(suite.filter(({ position }) => phaseOf(position) === phase).map(chanceOfMistake))
        : Number(row[`mistakes_${phase}`]),
    );
    return { name: row.player, rules, mistakes: { early, middle, late } };
  });
}

const baselinesByRules: Partial<Record<Rules, readonly Baseline[]>> = {};

export function shippedBaselines(rules: Rules): readonly Baseline[] {
  baselinesByRules[rules] ??= readBaselines(rules);
  return baselinesByRules[rules];
}

/** Each method's own search with nothing learned. */
const UNTRAINED_SEARCHES: Readonly<Record<MethodName, string>> = {
  gnn: 'mcts:200',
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
    !name.startsWith('mcts') || runs.some((run) => UNTRAINED_SEARCHES[methodOf(run)] === name);
  const used = RULE_SETS.filter((rules) => runs.some((run) => rulesOf(run) === rules));
  return used.flatMap((rules) =>
    shippedBaselines(rules)
      .filter(fits)
      .map((line) => (used.length > 1 ? { ...line, name: `${line.name} (${rules})` } : line)),
  );
}

function reloadDeadline({ rows }: RunLog): number {
  const { seconds = 0, iteration = 1 } = rows.at(-1) ?? {};
  return Date.now() + 1000 * (PATIENCE_SECONDS + (5 * seconds) / iteration);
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
export function writeReport(logFolders: readonly string[], file: string, isGoing = false): ReportData {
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
    verdict: verdictOf(log, (positions) => chancePercent(rulesOf(log), positions)),
    match: matchOfBest(folders[index], log.rows),
    ratings: readRatings(folders[index]),
  }));
  const data: ReportData = {
    runs,
    baselines: baselinesFor(runs),
    reloadsUntil: isGoing ? reloadDeadline(logs[0]) : undefined,
  };
  // Without "<", nothing in the data can end its script element.
  writeAtomically(file, BEFORE_DATA + JSON.stringify(data).replaceAll('<', '\\u003c') + AFTER_DATA);
  return data;
}

/** Rewrites the report in a run's log folder, and gives its verdict. A failure is no reason to stop training. */
export function updateRunReport(logs: string, warn: (message: string) => void, isGoing: boolean): Verdict | undefined {
  try {
    return writeReport([logs], join(logs, 'report.html'), isGoing).runs[0].verdict;
  } catch (error) {
    warn(`the report is out of date: ${messageOf(error)}`);
    return undefined;
  }
}
