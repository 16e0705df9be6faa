import { counted } from '../base/format.ts';
import type { Rules } from '../env/rules.ts';
import type { Phase } from '../env/suite.ts';
import type { ClosingMatch } from '../store/closing-match.ts';
import { WHOLE_SUITE } from '../store/mistakes.ts';
import type { RatingRow } from '../store/ratings.ts';
import type { ArenaSettings, RunLog } from '../store/run-log.ts';

export interface Baseline {
  readonly name: string;
  readonly rules: Rules;
  /** In percent, on the suite that training logs. */
  readonly mistakes: Readonly<Record<Phase, number>>;
}

export interface Verdict {
  /** Such as "Learned". */
  readonly headline: string;
  readonly grounds: string;
}

export interface ReportedRun extends RunLog {
  readonly verdict: Verdict;
  /** By key, the values that follow from its method where a config leaves them open. */
  readonly defaults: Readonly<Record<string, string>>;
  readonly ratings: readonly RatingRow[];
  /** The closing match of its best checkpoint, if it has played one. */
  readonly match?: ClosingMatch;
}

/** All that the page knows; it travels inside the HTML file. */
export interface ReportData {
  /** No two have one name. */
  readonly runs: readonly ReportedRun[];
  readonly baselines: readonly Baseline[];
  /** While its run is going, the page reloads itself. It gives up at this time, in case the run was killed. */
  readonly reloadsUntil?: number;
}

export function rulesOf({ config }: RunLog): Rules {
  return config.rules === 'advanced' ? 'advanced' : 'standard';
}

/** What a row was measured with. The start was measured as the first iteration was. */
export function arenaSettingsAt(run: RunLog, iteration: number): ArenaSettings {
  return run.arenaSettings[iteration || run.rows[0]?.iteration] ?? {};
}

/** The size of the sample behind a row's rates of mistakes, over all phases. */
export function positionsAt(run: RunLog, iteration: number, player: 'policy' | 'search'): number {
  return Number(arenaSettingsAt(run, iteration)[`${player}Positions`]) || WHOLE_SUITE;
}

export function describeMatch({ wins, draws, losses, baseline, score, margin }: ClosingMatch): string {
  const results = `${counted(wins, 'win')}, ${counted(draws, 'draw')} and ${losses} ${losses === 1 ? 'loss' : 'losses'}`;
  return `${results} against ${baseline}, a score of ${score.toFixed(2)} ±${margin.toFixed(2)}`;
}

/** A config's values as text, by dotted key. */
function flattenConfig(config: object, prefix = ''): Map<string, string> {
  return new Map(
    Object.entries(config).flatMap(([key, value]): [string, string][] => {
      if (value && typeof value === 'object' && !Array.isArray(value)) {
        return [...flattenConfig(value, `${prefix}${key}.`)];
      }
      return [[prefix + key, typeof value === 'string' ? value : JSON.stringify(value)]];
    }),
  );
}

/** All that makes one run differ from another: its config, where it started, and how it was measured before a resume. */
export function settingsOf({ config, from, start, arenaSettings }: RunLog): Map<string, string> {
  // The start is told below, in the same way for runs of every release.
  const { from: _from, keep: _keep, ...others } = config;
  const settings = flattenConfig(others);
  for (const key of Object.keys(Object.values(arenaSettings)[0] ?? {}) as (keyof ArenaSettings)[]) {
    const used = Object.entries(arenaSettings).map(([iteration, settings]) => ({ iteration, value: settings[key] }));
    const [first, ...changes] = used.filter(({ value }, index) => value !== used[index - 1]?.value);
    const later = changes.map(({ iteration, value }) => `, ${value} from iteration ${iteration}`);
    settings.set(`arena.${key}`, first.value + later.join(''));
  }
  if (start?.model) {
    const { name, iteration, weightsChecksum } = start.model;
    settings.set('(starting weights)', `${name}, iteration ${iteration}, checksum ${weightsChecksum}`);
  }
  if (start?.kept?.length) settings.set('(kept from there)', start.kept.join(', '));
  return from === undefined ? settings : settings.set('(started from)', from ?? 'scratch');
}

/** For each thing, the first of its possible labels that no other thing has. Failing that, a number is added. */
export function distinctLabels(candidates: readonly (readonly string[])[]): string[] {
  let labels = candidates.map(([first]) => first);
  const isShared = (label: string): boolean => labels.indexOf(label) !== labels.lastIndexOf(label);
  for (let choice = 1; candidates.some((each) => choice < each.length); choice++) {
    labels = labels.map((label, index) => (isShared(label) ? (candidates[index][choice] ?? label) : label));
  }
  return labels.map((label, index) => (isShared(label) ? `${label} #${index + 1}` : label));
}
