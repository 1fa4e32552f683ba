import { type Socket, connect } from 'node:net';
import type { Client } from 'ssh2';
import { TransportError } from '../transport.js';

const GOODBYE_TIMEOUT_MS = 1000;
const MAX_CAUSE_LENGTH = 200;

/** The SFTP status for a missing file, or a missing folder anywhere in a path. */
export const NO_SUCH_FILE = 2;

type SshError = Error & { code?: number | string; level?: string };
export type Done<Result> = (error?: SshError | null, result?: Result) => void;

export class SftpError extends TransportError {
  /** Set if the server itself answered no. Without it, the step may or may not have happened. */
  readonly status?: number;
  /** The stage of SSH at which ssh2 gave up. */
  readonly level?: string;

  constructor(action: string, { code, level, message }: SshError) {
    const cause = code === NO_SUCH_FILE ? 'no such file or folder' : message;
    // The server chooses these words.
    super(`Cannot ${action}: ${cause.slice(0, MAX_CAUSE_LENGTH).replace(/\p{C}+/gu, ' ')}.`);
    this.status = typeof code === 'number' ? code : undefined;
    this.level = level;
  }
}

/** One TCP connection to an SSH server, on which no step can wait for long. */
export class SshLink {
  readonly socket: Socket;
  private failure: SshError | undefined;
  private readonly waiting = new Set<(error: SshError) => void>();

  constructor(
    readonly client: Client,
    host: string,
    port: number,
    private readonly timeoutSeconds: number,
  ) {
    this.socket = connect({ host, port, noDelay: true });
    client.on('error', (error) => this.fail(error));
    client.on('close', () => this.fail(new Error('the connection was closed')));
  }

  get isOpen(): boolean {
    return this.failure === undefined;
  }

  /** A step that gets no answer in time ends the link, since ssh2 would wait for ever. */
  step<Result = void>(action: string, start: (done: Done<Result>) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => this.fail(new Error(`no answer within ${this.timeoutSeconds} s`)),
        this.timeoutSeconds * 1000,
      );
      const done: Done<Result> = (error, result) => {
        clearTimeout(timer);
        this.waiting.delete(done);
        if (!error) return resolve(result as Result);
        reject(new SftpError(action, error));
        if (typeof error.code !== 'number') this.fail(error);
      };
      if (this.failure) return done(this.failure);
      this.waiting.add(done);
      try {
        start(done);
      } catch (error) {
        done(error as Error);
      }
    });
  }

  fail({ message, code, level }: SshError): void {
    if (this.failure) return;
    // Without its code: the number of a disconnect's reason would be taken for an SFTP status.
    const failure = Object.assign(new Error(message || String(code)), { level });
    this.failure = failure;
    this.socket.destroy();
    for (const done of this.waiting) done(failure);
  }

  /** Waits for the server to let go, since banks limit how many sessions a user has at once. */
  async close(): Promise<void> {
    if (!this.isOpen) return;
    const timer = setTimeout(() => this.socket.destroy(), GOODBYE_TIMEOUT_MS);
    await new Promise<void>((resolve) => this.client.once('close', resolve).end());
    clearTimeout(timer);
  }
}
