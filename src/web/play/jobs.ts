export interface BackgroundJob<Result> {
  /** What it has yielded last. */
  readonly latest?: Result;
  readonly failure?: Error;
}

interface Running {
  latest?: unknown;
  failure?: Error;
  onResult?: (result: never) => void;
  readonly stop: AbortController;
}

type Work<Result> = (signal: AbortSignal) => AsyncIterable<Result> | Promise<Result>;

/** Background work for what is on the screen. A job is cancelled as soon as the screen stops asking for it. */
export class Jobs {
  readonly #running = new Map<string, Running>();
  readonly #wanted = new Set<string>();

  constructor(private readonly onChange: () => void) {}

  /** Starts `work` unless it has been started for this key already. */
  want<Result>(key: string, work: Work<Result>, onResult?: (result: Result) => void): BackgroundJob<Result> {
    this.#wanted.add(key);
    const running = this.#running.get(key);
    const job = running ?? { stop: new AbortController() };
    // A new game may ask for the very move that the last one was waiting for.
    job.onResult = onResult;
    this.#running.set(key, job);
    if (!running) void this.#run(job, work);
    return job as BackgroundJob<Result>;
  }

  /** Cancels the jobs that were not asked for since the last call, and gives a failure among the others. */
  settle(): Error | undefined {
    this.#drop((key) => !this.#wanted.has(key));
    this.#wanted.clear();
    return [...this.#running.values()].find((job) => job.failure)?.failure;
  }

  retry(): void {
    this.#drop((_, job) => job.failure !== undefined);
    this.onChange();
  }

  #drop(goes: (key: string, job: Running) => boolean): void {
    for (const [key, job] of this.#running) {
      if (!goes(key, job)) continue;
      job.stop.abort();
      this.#running.delete(key);
    }
  }

  async #run<Result>(job: Running, work: Work<Result>): Promise<void> {
    const { signal } = job.stop;
    try {
      const results = work(signal);
      for await (const result of results instanceof Promise ? [results] : results) {
        if (signal.aborted) return;
        job.latest = result;
        job.onResult?.(result as never);
        this.onChange();
      }
    } catch (error) {
      if (signal.aborted) return;
      job.failure = error as Error;
      this.onChange();
    }
  }
}
