// Draws the figures of the docs, from the files in docs/results: npm run docs:plots
import { writeFileSync } from 'node:fs';
import { parsePosition } from '../src/env/notation.ts';
import { PHASES } from '../src/env/suite.ts';
import { mean } from '../src/eval/statistics.ts';
import { drawBoard } from '../src/figures/board.ts';
import { drawCosts } from '../src/figures/comparisons.ts';
import { curveLine, drawCurves, levelLine } from '../src/figures/curves.ts';
import { readCsv } from '../src/node/csv.ts';
import { packagePath } from '../src/node/package.ts';
import { nodeDom } from '../src/report/results/html.ts';
import { shippedBaselines } from '../src/report/write-report.ts';
import { readRunLog } from '../src/store/run-log.ts';
import { startRows } from '../src/store/start-rows.ts';

function save(name: string, drawing: SVGElement): void {
  writeFileSync(packagePath('docs', 'images', `${name}.svg`), `${drawing.outerHTML}\n`);
}

function learningCurves(runs: readonly string[]): SVGElement {
  const curves = runs.map((name, index) => {
    const { start, rows } = readRunLog(packagePath('docs', 'results', name));
    const points = [...startRows(start), ...rows].map((row) => {
      const y = mean(PHASES.map((phase) => row[`policy_${phase}`] ?? Number.NaN));
      return { x: row.games, y, low: y, high: y };
    });
    return { ...curveLine(name, index), points };
  });
  const [safe] = shippedBaselines('standard');
  const levels = [{ ...levelLine('chance', 0), y: mean(Object.values(safe.mistakes)) }];
  const titles = { title: 'The network alone, on the validation suite', xTitle: 'games', yTitle: 'percent mistakes' };
  return drawCurves(nodeDom, { ...titles, curves, levels, fromZero: true }, 560);
}

const estimates = readCsv(packagePath('docs', 'results', 'players.csv')).map((row) => ({
  name: row.player,
  isBaseline: !/^(net|zero):/.test(row.player),
  value: Number(row.mistakes_all),
  interval: [Number(row.mistakes_all_low), Number(row.mistakes_all_high)] as const,
  milliseconds: Number(row.ms_per_move),
}));

save('position', drawBoard(nodeDom, parsePosition('.d../2.89/...4/3... 6')));
save('learning-curve', learningCurves(['default', 'turns']));
save('players', drawCosts(nodeDom, { title: 'Mistakes against time a move', yTitle: 'percent mistakes', estimates }));
