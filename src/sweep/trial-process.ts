import { messageOf } from '../base/errors.ts';
import { train } from '../train/train.ts';
import type { TrialMessage, TrialRequest } from './trial.ts';

function send(message: TrialMessage, then: () => void = () => {}): void {
  process.send?.(message, then);
}

// A trial must not train on, and keep its run locked, after its sweep was killed.
process.on('disconnect', () => process.exit(1));
if (!process.connected) process.exit(1);

const { config, ...options }: TrialRequest = JSON.parse(process.argv[2]);
try {
  await train(config, { ...options, onEvent: (event) => event.type !== 'progress' && send(event) });
  process.channel?.unref();
} catch (error) {
  send({ type: 'failure', message: messageOf(error) }, () => process.exit(1));
}
