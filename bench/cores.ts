// Where the workers of `npm start` wait: a timeline of a real run, and a simulation that replays its tasks on 12 workers.
import { basename, extname, join } from 'node:path';
import { loadConfig } from '../src/config/load.ts';
import { clock, TASK_TIMINGS, type TaskTiming } from '../src/node/busy.ts';
import { withPool } from '../src/node/pool.ts';
import { updateRunReport } from '../src/report/write-report.ts';
import type { TrainEvent } from '../src/train/events.ts';
import { planRun } from '../src/train/run-config.ts';
import { localDispatcher } from '../src/train/self-play-jobs.ts';
import { runTraining } from '../src/train/train.ts';
import { inScratch, row } from './measure.ts';

const [FEW, MANY] = [2, 12];
/** Once the code is warm the iterations are all alike, so the second half of these stands for the rest of the run. */
const ITERATIONS = 8;
const STAGES_PER_ITERATION = 3;
const COLUMNS = 100;
const MARKS: Readonly<Record<string, string>> = { 'self-play': 's', stepper: 'l' };

type Named = TaskTiming & { readonly module: string };

interface Stage {
  readonly name: string;
  readonly start: number;
  end: number;
  readonly timings: Named[];
}

/** On few workers, with self-play cut as for many, and with each checkpoint written before the next games begin. */
async function record(): Promise<Stage[]> {
  const stages: Stage[] = [];
  const begin = (name: string): unknown => stages.push({ name, start: clock(), end: 0, timings: [] });
  const keep = (timing: unknown): unknown => stages.at(-1)?.timings.push(timing as Named);
  TASK_TIMINGS.subscribe(keep);
  begin('start');
  await inScratch((out) => {
    function onEvent(event: TrainEvent): void {
      if (event.type === 'progress' && event.stage !== stages.at(-1)?.name) begin(event.stage);
      if (event.type === 'iteration') updateRunReport(join(out, 'logs', 'default'), console.error, true);
    }
    return withPool(FEW, async (pool) =>
      runTraining(
        await planRun({ iterations: ITERATIONS, arena: { closingGames: 0 } }, [], { out, name: 'default' }),
        { workers: FEW, onEvent },
        localDispatcher(pool, MANY),
      ),
    );
  });
  TASK_TIMINGS.unsubscribe(keep);
  for (const [index, stage] of stages.entries()) stage.end = stages[index + 1]?.start ?? clock();
  return stages;
}

function draw(stages: readonly Stage[]): void {
  const [start, end] = [stages[0].start, stages[stages.length - 1].end];
  const rows = Array.from({ length: FEW }, () => Array<string>(COLUMNS).fill('.'));
  for (const { timings } of stages) {
    const threads = [...new Set(timings.map(({ thread }) => thread))].sort((a, b) => a - b);
    for (const timing of timings) {
      const [from, to] = [timing.start, timing.end].map((time) =>
        Math.round((COLUMNS * (time - start)) / (end - start)),
      );
      rows[threads.indexOf(timing.thread)].fill(
        MARKS[basename(timing.module, extname(timing.module))] ?? 'j',
        from,
        to,
      );
    }
  }
  console.log(
    `The last iteration, ${((end - start) / 1000).toFixed(1)} s: self-play, learning, the judge, and . for waiting`,
  );
  for (const marks of rows) console.log(`  ${marks.join('')}`);
}

/** Each task goes to the worker that is free first. Only the first ones are handed out before `delay`. */
function makespan(tasks: readonly number[], workers: number, delay: number): number {
  const free = Array<number>(workers).fill(0);
  for (const [index, task] of tasks.entries()) {
    const worker = free.indexOf(Math.min(...free));
    free[worker] = Math.max(free[worker], index < workers ? 0 : delay) + task;
  }
  return Math.max(delay, ...free);
}

/** Milliseconds by stage. All that the main thread did alone, it does again. */
function replay(stages: readonly Stage[], workers: number): Map<string, number> {
  const shards = loadConfig('default').config.training.shards;
  const totals = new Map<string, number>();
  let checkpoint = 0;
  for (const [index, { name, start, end, timings }] of stages.entries()) {
    const inOrder = timings.toSorted((a, b) => a.start - b.start);
    const lengths = inOrder.map((timing) => timing.end - timing.start);
    const [before, after] = [inOrder[0].start - start, end - Math.max(...timings.map((timing) => timing.end))];
    let time = makespan(lengths, workers, name === 'self-play' ? checkpoint : 0);
    // A step's shards are fixed, since they fix the bits. The time that workers waited for each other is kept.
    if (name === 'learning') time = (lengths.reduce((a, b) => a + b) * Math.ceil(shards / workers)) / shards;
    // Every new worker loads and warms up its code, so the start and the first games gain nothing that was not measured.
    if (name === 'start') time = end - start - before - after;
    if (index === 1) time += Math.max(0, lengths[0] - lengths[FEW]) * (1 - FEW / workers);
    checkpoint = name === 'evaluation' && index + 1 < stages.length ? after : 0;
    totals.set(name, (totals.get(name) ?? 0) + before + time + after - checkpoint);
  }
  return totals;
}

function wholeRun(stages: readonly Stage[]): Stage[] {
  const warm = stages.slice((-STAGES_PER_ITERATION * ITERATIONS) / 2);
  const length = STAGES_PER_ITERATION * (loadConfig('default').config.iterations - ITERATIONS);
  return [...stages, ...Array.from({ length }, (_, index) => warm[index % warm.length])];
}

export async function benchCores(): Promise<void> {
  const stages = await record();
  draw(stages.slice(-STAGES_PER_ITERATION));
  const [few, many] = [FEW, MANY].map((workers) => replay(wholeRun(stages), workers));
  const seconds = (...times: number[]): string => times.map((time) => `${(time / 1000).toFixed(1)} s`).join(' and ');
  const [onFew, onMany] = [few, many].map((totals) => [...totals.values()].reduce((a, b) => a + b));
  console.log(`A simulation of the whole run, on ${FEW} and ${MANY} workers that each have a whole core`);
  for (const [name, time] of few) row(name, seconds(time, many.get(name) as number));
  row('In all', `${seconds(onFew, onMany)}: ${(onFew / onMany).toFixed(1)} times as fast`);
  const [real, simulated] = [
    stages[stages.length - 1].end - stages[0].start,
    [...replay(stages, FEW).values()].reduce((a, b) => a + b),
  ];
  row(`The first ${ITERATIONS} iterations on ${FEW}, real and simulated`, seconds(real, simulated));
}
