import { InputError } from '../base/errors.ts';
import { startTiming, type TaskTiming } from './busy.ts';
import { findTask, type TaskAddress } from './task.ts';

export interface TaskRequest {
  readonly address: TaskAddress;
  readonly input: unknown;
}

/** An error loses its class between threads, so bad input travels as a reply. */
export type TaskReply = { readonly output: unknown; readonly timing: TaskTiming } | { readonly badInput: string };

export default async function runTask({ address, input }: TaskRequest): Promise<TaskReply> {
  const endTiming = startTiming();
  const task = await findTask(address);
  try {
    return { output: await task.runHere(input as never), timing: endTiming() };
  } catch (error) {
    if (error instanceof InputError) return { badInput: error.message };
    throw error;
  }
}
