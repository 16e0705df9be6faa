// Writes the figures that the strategy guide states: npx tsx scripts/measure-rules-of-thumb.ts
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { RULE_SETS } from '../src/env/rules.ts';
import { measureRules } from '../src/play/rules-of-thumb.ts';
import { Solver } from '../src/solver/solver.ts';

const FILE = 'src/play/guide-figures.ts';
const figures = Object.fromEntries(RULE_SETS.map((rules) => [rules, measureRules(new Solver(), rules)]));
writeFileSync(
  FILE,
  `// Written by scripts/measure-rules-of-thumb.ts.
import type { Rules } from '../env/rules.ts';
import type { Figures, Topic } from './rules-of-thumb.ts';

export const GUIDE_FIGURES: Readonly<Record<Rules, Record<Topic, Figures>>> = ${JSON.stringify(figures)};
`,
);
execSync(`npx biome format --write ${FILE}`);
for (const rules of RULE_SETS) {
  console.log(`${rules} rules`);
  console.table(figures[rules]);
}
