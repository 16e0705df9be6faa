// Which runs are seeds of one experiment, and what to call them.
import type { RunLog } from '../../store/run-log.ts';
import { distinctLabels, settingsOf } from '../data.ts';

export interface RunGroup {
  readonly name: string;
  readonly runs: readonly RunLog[];
}

/** Runs that differ only in these are one experiment, repeated or stopped at another point. */
const INCIDENTAL_KEYS = ['seed', 'name', 'iterations', 'minutes'];
/** More would make a label too long to read. */
const KEYS_IN_A_LABEL = 2;

function recipeOf(run: RunLog): Map<string, string> {
  const settings = settingsOf(run);
  // A schedule that spans the run makes its length a part of the recipe.
  const incidental = settings.get('training.scheduleIterations') === '0' ? ['seed', 'name'] : INCIDENTAL_KEYS;
  return new Map([...settings].filter(([key]) => !incidental.includes(key)).sort());
}

/** What their names share before a number, or else all of their names. */
function stemOf(runs: readonly RunLog[]): string {
  const names = runs.map(({ name }) => name);
  const [stem, ...others] = new Set(names.map((name) => name.replace(/[\s_.,/-]*((seed|\bs)[\s_=-]*)?\d+$/, '')));
  return stem && others.length === 0 ? stem : names.join(', ');
}

function possibleLabels(runs: readonly RunLog[], all: readonly (readonly RunLog[])[]): string[] {
  if (runs.length === 1) return [runs[0].name];
  const stem = stemOf(runs);
  const namesakes = all.filter((other) => stemOf(other) === stem).map(([first]) => recipeOf(first));
  const differences = [...recipeOf(runs[0])]
    .filter(([key, value]) => namesakes.some((recipe) => recipe.get(key) !== value))
    .slice(0, KEYS_IN_A_LABEL)
    .map(([key, value]) => `${key}=${value}`);
  const labels = [stem, [stem, ...differences].join(', '), runs.map(({ name }) => name).join(', ')];
  return labels.map((label) => `${label} (${runs.length} runs)`);
}

export function groupSeeds(runs: readonly RunLog[]): RunGroup[] {
  const byRecipe = new Map<string | RunLog, RunLog[]>();
  for (const run of runs) {
    const recipe = JSON.stringify([...recipeOf(run)]);
    // A second run with the same seed is a copy or a restart, and no further evidence.
    const isRepeat = byRecipe.get(recipe)?.some(({ config }) => config.seed === run.config.seed);
    // A path alone does not say which weights it held.
    const hasUnknownStart = run.from && !run.start?.model;
    const key = isRepeat || hasUnknownStart ? run : recipe;
    byRecipe.set(key, [...(byRecipe.get(key) ?? []), run]);
  }
  const groups = [...byRecipe.values()];
  const names = distinctLabels(groups.map((members) => possibleLabels(members, groups)));
  return groups.map((members, index) => ({ name: names[index], runs: members }));
}
