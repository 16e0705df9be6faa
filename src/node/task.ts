/** Work that a pool's thread can do. Make one with `defineTask`. */
export interface Task<Input, Output> {
  readonly address: TaskAddress;
  readonly runHere: (input: Input) => Output | Promise<Output>;
}

export interface TaskAddress {
  readonly module: string;
  /** Its place among the module's tasks, which is the same in every thread. */
  readonly index: number;
}

const tasksByModule = new Map<string, Task<never, unknown>[]>();

/** Call it at the top level of a module, with `import.meta.url`: a thread finds the task by loading that module. */
export function defineTask<Input, Output>(
  module: string,
  run: (input: Input) => Output | Promise<Output>,
): Task<Input, Output> {
  const tasks = tasksByModule.get(module) ?? [];
  const task = { address: { module, index: tasks.length }, runHere: run };
  tasksByModule.set(module, [...tasks, task]);
  return task;
}

export async function findTask({ module, index }: TaskAddress): Promise<Task<never, unknown>> {
  if (!tasksByModule.has(module)) await import(module);
  const task = tasksByModule.get(module)?.[index];
  if (!task) throw new Error(`${module} does not define its tasks at its top level`);
  return task;
}

/** A copy in memory that threads share, so that the numbers are not copied again for every task. */
export function sharedCopy(numbers: Float32Array): Float32Array {
  const copy = new Float32Array(new SharedArrayBuffer(numbers.byteLength));
  copy.set(numbers);
  return copy;
}
