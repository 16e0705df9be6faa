import type { Phase } from '../env/suite.ts';
import type { RatingRow } from '../store/ratings.ts';
import type { ArenaSettings, RunLog } from '../store/run-log.ts';

export interface Baseline {
  readonly name: string;
  /** In percent, on the suite that training logs. */
  readonly mistakes: Readonly<Record<Phase, number>>;
}

export interface Verdict {
  /** Such as "Learned". */
  readonly headline: string;
  readonly grounds: string;
  /** The iteration that no later one has bettered by more than noise; 0 is the start. */
  readonly since?: number;
}

export interface ReportedRun extends RunLog {
  readonly verdict: Verdict;
  /** By key, the values that follow from its method where a config leaves them open. */
  readonly defaults: Readonly<Record<string, string>>;
  readonly ratings: readonly RatingRow[];
}

/** All that the page knows; it travels inside the HTML file. */
export interface ReportData {
  /** No two have one name. */
  readonly runs: readonly ReportedRun[];
  readonly baselines: readonly Baseline[];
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
