import { formatTable } from '../../base/format.ts';
import { actionName, formatPosition } from '../../env/notation.ts';
import { formatSuiteHeader, formatSuiteLine, PHASE_PIECES, PHASES } from '../../env/suite.ts';
import { type MistakeRate, measureAccuracy } from '../../eval/accuracy/accuracy.ts';
import { type Diagnosis, diagnose, MAX_REFUTATION_DEPTH, type Miss } from '../../eval/accuracy/diagnosis.ts';
import { KIND_KEYS, KIND_NAMES } from '../../eval/accuracy/mistake-kinds.ts';
import { openSuite } from '../../eval/accuracy/suite-file.ts';
import { resolvePlayer } from '../../eval/players/player-spec.ts';
import { withPool } from '../../node/pool.ts';
import { describeAction, VALUE_NAMES } from '../../play/coach.ts';
import { defineCommand, type Flags } from '../options.ts';
import {
  counting,
  formatInterval,
  formatMilliseconds,
  formatPercent,
  note,
  print,
  warn,
  withProgressBar,
} from '../output.ts';
import { jsonOption, PLAYER_ARGUMENT, PLAYER_OPTIONS, SUITE_OPTIONS } from '../player-options.ts';

const OPTIONS = {
  player: PLAYER_ARGUMENT,
  ...SUITE_OPTIONS,
  missed: { type: 'boolean', describe: 'List the missed positions, each with the action taken' },
  explain: { type: 'boolean', describe: 'List the mistakes in words' },
  json: jsonOption,
  ...PLAYER_OPTIONS,
} as const;

function tallyRow(name: string, { positions, mistakes, rate, interval, chance }: MistakeRate): string[] {
  const rates = [formatPercent(rate), formatInterval(interval, formatPercent), formatPercent(chance)];
  return [name, String(positions), String(mistakes), ...(positions > 0 ? rates : rates.map(() => '-'))];
}

function describeDiagnosis({ kinds, depths }: Diagnosis): string[] {
  const rows = KIND_KEYS.map((kind) => {
    const { positions, mistakes } = kinds[kind];
    return [
      KIND_NAMES[kind],
      String(positions),
      String(mistakes),
      positions ? formatPercent(mistakes / positions) : '-',
    ];
  });
  return [
    formatTable([['Kind', 'Positions', 'Mistakes', 'Rate'], ...rows]),
    formatTable([
      ['Depth of the refutation, in placements', ...Object.keys(depths)],
      ['Mistakes', ...Object.values(depths).map(String)],
    ]),
  ];
}

function describeMiss({ position, action, before, after, right, depth }: Miss): string {
  const worse = before === 'W' && after === 'L' ? ' and left a lost game' : '';
  const ahead = `${depth ?? `more than ${MAX_REFUTATION_DEPTH}`} placement${depth === 1 ? '' : 's'} ahead`;
  const did = `it ${describeAction(action)}, which threw away the ${VALUE_NAMES[before]}${worse}`;
  const better = right.map(actionName).join(' or ');
  return `In "${formatPosition(position)}" ${did}. That shows ${ahead}. Right was ${better}.`;
}

async function run({ player, missed, explain, json, ...options }: Flags<typeof OPTIONS>): Promise<void> {
  const opened = openSuite({ ...options, warn });
  const source = resolvePlayer(player, { ...options, rules: opened.rules, warn, note });
  const { rules } = source;
  const suite = opened.positionsUnder(rules);
  const { answers, diagnosis, ...result } = await withProgressBar((progress) =>
    withPool(options.workers, async (pool) => {
      const onProgress = counting(progress, 'positions');
      const measured = await measureAccuracy(pool, source, suite, { ...options, onProgress });
      return { ...measured, diagnosis: await diagnose(pool, measured.answers) };
    }),
  );
  const { misses, ...counts } = diagnosis;
  const lines = answers.filter(({ mistake }) => mistake).map((miss) => `${formatSuiteLine(miss)}\t${miss.action}`);
  if (json) {
    const explained = explain
      ? misses.map((miss) => ({ ...miss, position: formatPosition(miss.position) }))
      : undefined;
    return print(
      JSON.stringify({ player, rules, ...result, ...counts, missed: missed ? lines : undefined, explained }),
    );
  }
  const table = formatTable([
    ['Phase (pieces)', 'Positions', 'Mistakes', 'Rate', '95% interval', 'Chance'],
    ...(result.opening.positions > 0 ? [tallyRow(`opening (0-${PHASE_PIECES.early[0] - 1})`, result.opening)] : []),
    ...PHASES.map((phase) => tallyRow(`${phase} (${PHASE_PIECES[phase].join('-')})`, result[phase])),
    tallyRow('all', result.all),
  ]);
  const summary = [
    ...(explain && misses.length > 0 ? [misses.map(describeMiss).join('\n')] : []),
    `${player}, ${rules} rules, ${formatMilliseconds(result.millisecondsPerMove)} ms a move\n${table}`,
    ...describeDiagnosis(diagnosis),
  ].join('\n\n');
  if (!missed) return print(summary);
  // Standard output is then a suite of its own, ready for `accuracy --suite`, `move` or `solve`.
  for (const line of [formatSuiteHeader(rules), ...lines]) print(line);
  note(summary);
}

export default defineCommand('accuracy <player>', "Count a player's mistakes on solved positions", OPTIONS, run);
