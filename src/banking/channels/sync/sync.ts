import { Refusal } from '../../../platform/errors/refusal.js';
import type { Logger } from '../../../platform/observability/logger.js';
import type { Lease } from '../connections/connection-lease.js';
import type { Pgp } from '../sftp/pgp.js';
import type { SftpSession } from '../sftp/sftp-session.js';
import { TransportError } from '../transport.js';

/** One sign-in to a bank's server, which its sends and its poll share. */
export interface Sync {
  lease: Lease;
  session: SftpSession;
  pgp: Pgp | undefined;
  /** False once no new file should be started. */
  isOn(): boolean;
}

/** Words that a tenant may see. A fault of our own goes to the log instead. */
export function describeFailure(error: unknown, logger: Logger): string {
  if (error instanceof TransportError || error instanceof Refusal) return error.message;
  logger.error({ err: error }, 'A sync with a bank met an internal error');
  return "An internal error, which is in the worker's log.";
}
