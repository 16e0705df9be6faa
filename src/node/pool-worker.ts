import { InputError } from '../env/errors.ts';

export interface TaskRequest {
  readonly module: string;
  readonly name: string;
  readonly input: unknown;
}

/** An error loses its class between threads, so bad input travels as a reply. */
export type TaskReply = { readonly output: unknown } | { readonly badInput: string };

const modules = new Map<string, Record<string, (input: unknown) => unknown>>();

export default async function runTask({ module, name, input }: TaskRequest): Promise<TaskReply> {
  const tasks = modules.get(module) ?? (await import(module));
  modules.set(module, tasks);
  try {
    return { output: await tasks[name](input) };
  } catch (error) {
    if (error instanceof InputError) return { badInput: error.message };
    throw error;
  }
}
