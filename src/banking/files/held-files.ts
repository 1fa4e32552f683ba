import { Actor } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { OperatorError } from '../../platform/config/operator-error.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { BankFile } from './bank-file.entity.js';
import { saveFiles } from './file-writer.js';
import { letGo } from './held-file-rules.js';
import { lockFile } from './lock-files.js';
import { IS_HELD } from './sending/outgoing-files.js';
import { wakeConnection } from './sending/send-job.js';

export type HeldFile = Pick<
  BankFile,
  'id' | 'status' | 'connection' | 'executionDate' | 'totals'
> & { tenant: string };

const LIST = statement<HeldFile>(`
  SELECT f.id, t.name AS tenant, status, connection, totals, execution_date::text AS "executionDate"
  FROM bank_files f JOIN tenants t ON t.id = f.tenant_id
  WHERE stopped_by IS NULL AND ${IS_HELD} ORDER BY t.name, f.id`);

const KEEP_HELD = statement(
  'UPDATE bank_files SET is_held = true WHERE stopped_by IS NULL AND NOT is_held',
);

export function listHeldFiles(db: Queryable): Promise<HeldFile[]> {
  return db.query(LIST);
}

/** For the transaction that ends a hold, so that there is no moment at which these files could leave. */
export function keepFilesHeld(tx: Transaction): void {
  tx.send(KEEP_HELD);
}

/** Lets a held file leave as it would have. */
export async function letFileGo(tx: Transaction, actor: Actor, fileId: string): Promise<BankFile> {
  const [found] = await tx.find(BankFile, { where: { id: fileId } });
  if (!found) throw new OperatorError(`There is no file ${fileId}.`);
  const { tenantId } = found;
  const working = await lockFile(tx, tenantId, fileId);
  if (!working.isHeld)
    throw new OperatorError(`The file ${fileId} is not held. It is ${working.file.status}.`);
  if (!working.mayStillBeSent)
    throw new OperatorError(
      `The upload of ${fileId} has left the bank's server. Ask the bank, and resolve its payments.`,
    );
  letGo(working);
  saveFiles(tx, [working.file]);
  if (working.file.connection !== null) wakeConnection(tx, working.file);
  recordHistory(tx, { tenantId, actor }, { action: 'file.resumed', subject: fileId });
  return working.file;
}
