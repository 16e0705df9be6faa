// A connection that outlasts restarts of the server, says what is wrong, and never shows the password.
import { Redis } from 'ioredis';
import { InputError, messageOf } from '../base/errors.ts';
import type { Address } from './address.ts';
import { PREFIX, QUEUE_VERSION } from './protocol.ts';

/** Longer than any blocking command waits. */
const SILENCE_MS = 10_000;
const REMINDER_MS = 30_000;
const OLDEST_SERVER = '6.2';

export type Role = 'trainer' | 'worker';
export type Log = (message: string) => void;

export interface Peer {
  readonly version: string;
  /** The major version of Node. */
  readonly node: string;
}

export const SELF: Peer = { version: QUEUE_VERSION, node: process.versions.node.split('.')[0] };

/** What to tell the user about a fault that no retry will mend. */
function refusalOf(reason: string): string | undefined {
  if (/^WRONGPASS/.test(reason)) return 'the user name or the password is wrong';
  if (/^NOAUTH/.test(reason)) return 'it needs a password; put it in the URL or in QUARTO_QUEUE_PASSWORD';
  if (/certificate/i.test(reason)) return `${reason}; for a private CA, name its file in NODE_EXTRA_CA_CERTS`;
  return /^(NOPERM|DENIED)|DB index/.test(reason) ? reason : undefined;
}

function unfitnessOf(info: string): string | undefined {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  const [version = OLDEST_SERVER, policy = 'noeviction'] = ['redis_version', 'maxmemory_policy'].map(field);
  if (version.localeCompare(OLDEST_SERVER, 'en', { numeric: true }) < 0) {
    return `it is Redis ${version}, and ${OLDEST_SERVER} or newer is needed`;
  }
  if (field('cluster_enabled') === '1') return 'it is a cluster, and a single server is needed';
  if (policy !== 'noeviction') return `its maxmemory-policy is ${policy}, which can drop jobs; set it to noeviction`;
  return undefined;
}

export class Connection {
  readonly redis: Redis;
  readonly label: string;
  /** The server ends a subscribed connection whose output passes 32 MB, so no weights travel on this one. */
  readonly #presence: Redis;
  /** Aborted by `close`, and by a fault that no retry will mend. */
  readonly #ended = new AbortController();
  readonly #lastSaid = new Map<string, number>();
  #outage: string | undefined;
  #wasReady = false;

  private constructor(
    private readonly address: Address,
    private readonly role: Role,
    private readonly log: Log,
  ) {
    this.label = address.label;
    this.redis = new Redis({
      ...address.options,
      maxRetriesPerRequest: null,
      retryStrategy: (attempt) => Math.min(100 * attempt, 1000),
      connectTimeout: SILENCE_MS,
      socketTimeout: SILENCE_MS,
      disconnectTimeout: 100,
    });
    this.redis.on('error', (error) => {
      this.#outage = this.#reasonOf(error);
      this.#endIfRefused(error);
    });
    this.redis.on('reconnecting', () => this.#lost());
    this.redis.on('ready', () => this.#regained());
    this.#presence = this.redis.duplicate({ lazyConnect: true });
    this.#presence.on('error', (error) => this.#endIfRefused(error));
  }

  /** A worker waits for a server that is not there yet; a trainer fails. */
  static async open(address: Address, role: Role, log: Log): Promise<Connection> {
    const connection = new Connection(address, role, log);
    await connection.guard(connection.#join().catch((error) => connection.#refuse(connection.#reasonOf(error))));
    return connection;
  }

  get closed(): boolean {
    return this.#ended.signal.aborted;
  }

  /** Commands wait out any outage, so whoever waits for one needs this to hear of a refusal. */
  guard<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#ended;
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(signal.reason);
      if (signal.aborted) fail();
      signal.addEventListener('abort', fail);
      work.then(resolve, reject).finally(() => signal.removeEventListener('abort', fail));
    });
  }

  /** The kinds of trainer or worker that are connected now. */
  async peers(role: Role): Promise<Peer[]> {
    const channels = (await this.redis.pubsub('CHANNELS', `${this.#channelOf(role)}:*`)) as string[];
    return channels.map((channel) => channel.split(':').slice(-2)).map(([version, node]) => ({ version, node }));
  }

  /** Logs a lasting condition now, and again only after a while. */
  remind(topic: string, message: string): void {
    if (performance.now() - (this.#lastSaid.get(topic) ?? Number.NEGATIVE_INFINITY) < REMINDER_MS) return;
    this.#lastSaid.set(topic, performance.now());
    this.log(message);
  }

  /** Logs the error of a command, unless the server is away: an outage has its own message. */
  report(error: unknown): void {
    this.#endIfRefused(error);
    if (this.redis.status !== 'ready' || this.closed) return;
    this.remind('error', `${this.label}: ${this.#reasonOf(error)}; trying again`);
  }

  close(reason?: Error): void {
    this.#ended.abort(reason);
    this.redis.disconnect();
    this.#presence.disconnect();
  }

  // Presence is a subscription, since that ends with its connection and leaves nothing behind.
  // Versions recognise each other by these names, so they must never change.
  #channelOf(role: Role): string {
    return `${PREFIX}:${this.address.options.db}:${role}`;
  }

  async #join(): Promise<void> {
    const unfitness = unfitnessOf(await this.redis.info());
    if (unfitness) return this.#refuse(unfitness);
    await this.#presence.subscribe(`${this.#channelOf(this.role)}:${SELF.version}:${SELF.node}`);
  }

  /** Only text leaves here: the client's errors carry their commands' arguments. */
  #reasonOf(error: unknown): string {
    const { password } = this.address.options;
    const text = messageOf(error).split('\n')[0] || String((error as NodeJS.ErrnoException).code);
    // A server that does not know a command repeats its arguments.
    return password && text.startsWith('ERR') ? text.replaceAll(password, '***') : text;
  }

  #refuse(reason: string): void {
    this.close(new InputError(`cannot use ${this.label}: ${reason}`));
  }

  #endIfRefused(error: unknown): void {
    const refusal = refusalOf(this.#reasonOf(error));
    if (refusal) this.#refuse(refusal);
  }

  #lost(): void {
    this.#outage ??= 'the connection closed';
    const problem = `cannot reach the server at ${this.label} (${this.#outage})`;
    if (this.#wasReady || this.role === 'worker') this.remind('outage', `${problem}; waiting for it`);
    else this.close(new Error(`${problem}. Is it running, and does it expect redis:// or rediss:// (TLS)?`));
  }

  #regained(): void {
    if (this.#lastSaid.delete('outage')) this.log(`the server at ${this.label} is back`);
    this.#outage = undefined;
    this.#wasReady = true;
  }
}
