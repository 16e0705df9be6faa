import { join } from 'node:path';
import { formatDuration } from '../base/format.ts';
import type { Config } from '../config/schema.ts';
import type { Verdict } from '../report/data.ts';
import { formatVerdict } from '../report/verdict.ts';
import { updateRunReport } from '../report/write-report.ts';
import type { ClosingMatch } from '../store/closing-match.ts';
import type { Metrics } from '../store/run-log.ts';
import type { Stage, TrainEvent } from '../train/events.ts';
import { startProgress } from './progress.ts';
import { headingOf, legendOf } from './train-heading.ts';
import { formatJudgement, iterationLine, secondsLeft, timeLines } from './train-lines.ts';

/** Where each stage starts within an iteration, and its length, roughly. */
const STAGE_SPANS: Readonly<Record<Stage, readonly [number, number]>> = {
  'self-play': [0, 0.45],
  learning: [0.45, 0.45],
  evaluation: [0.9, 0.1],
};

/** Shows a run's events on standard error, and keeps its report current. */
export class TrainDisplay {
  /** The run's closing match, once it has been played. */
  match: ClosingMatch | undefined;
  readonly #progress = startProgress();
  /** The event `start` comes before any that needs it. */
  #config!: Config;
  #logs = '';
  #history: Metrics[] = [];
  #verdict: Verdict | undefined;
  #busy: number | undefined;

  show(event: TrainEvent): void {
    if (event.type === 'start') this.#start(event);
    else if (event.type === 'warning') this.#progress.log(`warning: ${event.message}`);
    else if (event.type === 'iteration') this.#iteration(event);
    else if (event.type === 'start-measured')
      this.#progress.log(`before training | ${formatJudgement(event.mistakes, this.#config)}`);
    else if (event.type === 'closing-match') this.match = event.match;
    else if (event.iteration > this.#history.length) this.#advance(event);
    else this.#progress.update(event.share, 'of the closing match');
  }

  finish(): void {
    for (const line of timeLines(this.#history, this.#busy)) this.#progress.log(line);
    this.#tellVerdict();
  }

  stop(lastWords?: string): void {
    if (lastWords) {
      this.#tellVerdict();
      this.#progress.log(lastWords);
    }
    if (this.#logs) this.#writeReport(false);
    this.#progress.stop();
  }

  #start(event: Extract<TrainEvent, { type: 'start' }>): void {
    const { folders, config, history } = event;
    this.#config = config;
    this.#logs = folders.logs;
    this.#history = [...history];
    const { log } = this.#progress;
    for (const line of headingOf(event)) log(line);
    this.#writeReport();
    log(`Report: ${join(folders.logs, 'report.html')}`);
    for (const line of legendOf(config)) log(line);
    if (history.length > 0) log(`Resuming after iteration ${history.length}`);
  }

  #advance({ iteration, stage, share }: Extract<TrainEvent, { type: 'progress' }>): void {
    const [start, length] = STAGE_SPANS[stage];
    const left = secondsLeft(this.#history, this.#config, start + share * length);
    const spent = this.#history.at(-1)?.seconds ?? 0;
    const status = `iteration ${iteration}: ${stage} ${Math.floor(100 * share)}%`;
    if (left === undefined) this.#progress.update(0, status);
    else this.#progress.update(spent / (spent + left), `${status}, ${formatDuration(left)} left`);
  }

  #iteration({ metrics: row, busy }: Extract<TrainEvent, { type: 'iteration' }>): void {
    this.#busy = busy;
    this.#history.push(row);
    this.#writeReport();
    this.#progress.log(iterationLine(this.#history, this.#config));
  }

  #tellVerdict(): void {
    if (this.#verdict && this.#history.length > 0) this.#progress.log(formatVerdict(this.#verdict));
  }

  #writeReport(isGoing = true): void {
    this.#verdict = updateRunReport(this.#logs, (message) => this.show({ type: 'warning', message }), isGoing);
  }
}
