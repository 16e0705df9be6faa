// A sweep's results as the text of their files.

import { stringify } from 'yaml';
import { formatDuration, formatTable } from '../base/format.ts';
import { pathsIn } from '../config/keys.ts';
import { type Config, valueAt } from '../config/schema.ts';
import { exactStart, portableConfig } from '../config/stored.ts';
import { type CsvRow, formatCsv } from '../node/csv.ts';
import { readDescription } from '../store/run-log.ts';
import { formatValue, type Plan, type Trial } from './plan.ts';
import { MEASURES, measuresOf, type Outcomes, type Standing, type Summary } from './ranking.ts';
import { logsOf } from './trial.ts';

/** The config keys in which the variants differ. */
function variedKeys({ variants }: Plan): string[] {
  const differs = (path: string): boolean =>
    new Set(variants.map(({ config }) => formatValue(valueAt(config, path)))).size > 1;
  return pathsIn(...variants.map(({ config }) => config)).filter(differs);
}

/** The prefix keeps the key `iterations` apart from the measure. */
function settingsOf(config: Config, keys: readonly string[], out: string): CsvRow {
  const shown = portableConfig(config, out);
  return Object.fromEntries(keys.map((path) => [`config.${path}`, formatValue(valueAt(shown, path))]));
}

function tidy(value: number | undefined): number | undefined {
  return value === undefined ? undefined : Number(value.toFixed(4));
}

/** Every row has the same columns, in the same order. */
function formatRows(rows: readonly CsvRow[]): string {
  return formatCsv(Object.keys(rows[0]), rows);
}

export function formatVariantsCsv(plan: Plan, standings: readonly Standing[], out = '.'): string {
  const keys = variedKeys(plan);
  return formatRows(
    standings.map(({ variant, finished, summaries }, index) => {
      const figures = MEASURES.flatMap((measure) => [
        [measure, tidy(summaries?.[measure].mean)],
        [`${measure}_sd`, tidy(summaries?.[measure].spread)],
      ]);
      return {
        rank: summaries && index + 1,
        variant: variant.name,
        seeds: finished,
        ...Object.fromEntries(figures),
        ...settingsOf(variant.config, keys, out),
      };
    }),
  );
}

export function formatTrialsCsv(plan: Plan, outcomes: Outcomes, out: string): string {
  const keys = variedKeys(plan);
  return formatRows(
    plan.trials.map((trial) => {
      const { row, failure } = outcomes.get(trial) ?? {};
      const measures = row && measuresOf(row);
      return {
        variant: trial.variant.name,
        seed: trial.config.seed,
        status: row ? 'finished' : failure ? 'failed' : 'waiting',
        ...Object.fromEntries(MEASURES.map((measure) => [measure, tidy(measures?.[measure])])),
        ...settingsOf(trial.config, keys, out),
        run: trial.run,
        error: failure,
      };
    }),
  );
}

/** Every key is written out, so it trains the same when defaults change. */
export function formatWinner(trial: Trial, out: string): string {
  const logs = logsOf(out, trial);
  const config = portableConfig({ ...trial.config, from: exactStart(readDescription(logs), logs) }, out);
  return `# The winner of a sweep: ${JSON.stringify(trial.variant.name)}\n${stringify(config)}`;
}

function formatSummary(summary: Summary | undefined, digits: number): string {
  if (!summary) return '-';
  return summary.mean.toFixed(digits) + (summary.spread === undefined ? '' : ` ± ${summary.spread.toFixed(digits)}`);
}

export function formatRanking(standings: readonly Standing[]): string {
  const rows = standings.map(({ variant, finished, planned, summaries: of }, index) => [
    `${of ? `${index + 1}.` : '- '} ${variant.name}`,
    `${finished}/${planned}`,
    formatSummary(of?.mistakes, 1),
    ...[of?.mistakes_early, of?.mistakes_middle, of?.mistakes_late].map((phase) => phase?.mean.toFixed(1) ?? '-'),
    formatSummary(of?.arena_score, 2),
    of?.games.mean.toFixed(0) ?? '-',
    of ? formatDuration(of.seconds.mean) : '-',
  ]);
  return formatTable([
    ['variant', 'seeds', 'net:0 mistakes %', 'early', 'middle', 'late', 'arena', 'games', 'time'],
    ...rows,
  ]);
}
