import type { Transaction } from '../../../platform/database/transaction.js';
import { LONGEST_SLEEP_SECONDS } from '../../../platform/jobs/clock-watch.js';
import { enqueue } from '../../../platform/jobs/enqueue.js';
import type { BankFile } from '../bank-file.entity.js';

export interface SendJob {
  tenantId: string;
  fileId: string;
}

/** Named after the tenant, so that only a worker with that tenant's gateway ever takes the job. */
export function sendTaskOf(tenantName: string): string {
  return `send_bank_file:${tenantName}`;
}

/** A file has one waiting job at most, whose key is the file's id. */
export function scheduleSend(
  tx: Transaction,
  tenantName: string,
  job: SendJob,
  delaySeconds = 0,
): void {
  enqueue(tx, sendTaskOf(tenantName), job, { key: job.fileId, delaySeconds });
}

export interface ConnectionKey {
  tenantId: string;
  name: string;
}

export const SYNC_TASK = 'visit_connection';

export function syncKeyOf({ tenantId, name }: ConnectionKey): string {
  return `connection:${tenantId}:${name}`;
}

/** A connection has one waiting job of its own, for its next poll or retry. */
export function scheduleSync(
  tx: Transaction,
  { tenantId, name }: ConnectionKey,
  dueInSeconds = 0,
): void {
  const delaySeconds = Math.min(dueInSeconds, LONGEST_SLEEP_SECONDS);
  enqueue(tx, SYNC_TASK, { tenantId, name }, { key: syncKeyOf({ tenantId, name }), delaySeconds });
}

/** Under the file's key, since executions that shared the connection's would wait for each other. */
export function wakeConnection(
  tx: Transaction,
  file: Pick<BankFile, 'tenantId' | 'id' | 'connection'>,
): void {
  enqueue(tx, SYNC_TASK, { tenantId: file.tenantId, name: file.connection }, { key: file.id });
}
