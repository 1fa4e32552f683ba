import { paymentsOfPlans } from '../../payments/payment-queries.js';
import { isWithBank } from '../../payments/payment-states.js';
import type { Payment } from '../../payments/payment.entity.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { UTC } from '../../platform/days.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import type { BankFile } from './bank-file.entity.js';
import { IS_HELD } from './sending/outgoing-files.js';
import { WorkingFile } from './working-file.js';

// Locks in the order given. That is always by id, so that two messages about the same files cannot deadlock.
const LOCK = prepared<BankFile & { now: Date; timeZone: string | null }>(`
  SELECT tenant_id AS "tenantId", id, plan_id AS "planId", status, attempts,
         bank_account_id AS "bankAccountId", connection, count, totals,
         to_char(execution_date, 'YYYY-MM-DD') AS "executionDate",
         category_purpose AS "categoryPurpose", batch_booking AS "batchBooking",
         uploads, upload_state AS "uploadState", retry_at AS "retryAt",
         sending_until AS "sendingUntil", stopped_by AS "stoppedBy", last_error AS "lastError",
         ${IS_HELD} AS "isHeld", cancelled_while_held AS "cancelledWhileHeld", was_downloaded AS "wasDownloaded",
         created_at AS "createdAt", submitted_at AS "submittedAt", clock_timestamp() AS now,
         (SELECT time_zone FROM bank_accounts WHERE (tenant_id, id) = ($1, f.bank_account_id)) AS "timeZone"
  FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT * FROM bank_files WHERE tenant_id = $1 AND id = wanted FOR NO KEY UPDATE) AS f`);

const FILES_OF_PAYMENTS = prepared<{ fileId: string }>(`
  SELECT file_id AS "fileId" FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT file_id FROM payments WHERE tenant_id = $1 AND id = wanted OFFSET 0) AS p
  UNION SELECT file_id FROM unnest($3::uuid[]) AS wanted, LATERAL (
    SELECT tenant_id, file_id FROM payments WHERE uetr = wanted OFFSET 0) AS p
  WHERE tenant_id = $1
  UNION
  SELECT file_id FROM unnest($4::text[]) AS wanted, LATERAL (
    SELECT tenant_id, file_id FROM payments WHERE short_id = wanted OFFSET 0) AS p
  WHERE tenant_id = $1`);

/** Those of the files that the tenant has. Files are locked before accounts, and accounts before plans. */
export async function lockFiles(
  tx: Transaction,
  tenantId: string,
  fileIds: string[],
): Promise<WorkingFile[]> {
  const files = await tx.query(LOCK, [tenantId, fileIds.toSorted()]);
  const payments = new Map(files.map(({ id }) => [id, [] as Payment[]]));
  for (const payment of await paymentsOfPlans(
    tx,
    tenantId,
    files.map(({ planId }) => planId),
  )) {
    payments.get(payment.fileId)?.push(payment);
  }
  return files.map(
    ({ now, timeZone, ...file }) =>
      new WorkingFile(file, payments.get(file.id) ?? [], now, timeZone ?? UTC),
  );
}

export async function lockFile(
  tx: Transaction,
  tenantId: string,
  fileId: string,
): Promise<WorkingFile> {
  const [file] = await lockFiles(tx, tenantId, [fileId]);
  if (!file) throw notFound('bank file');
  return file;
}

export async function lockFileOfPayment(
  tx: Transaction,
  tenantId: string,
  paymentId: string,
): Promise<WorkingFile> {
  const [fileId] = await filesOfPayments(tx, tenantId, { paymentIds: [paymentId] });
  if (!fileId) throw notFound('payment');
  return lockFile(tx, tenantId, fileId);
}

export async function filesOfPayments(
  tx: Transaction,
  tenantId: string,
  {
    paymentIds = [],
    uetrs = [],
    shortIds = [],
  }: Partial<Record<'paymentIds' | 'uetrs' | 'shortIds', string[]>>,
): Promise<string[]> {
  return (await tx.query(FILES_OF_PAYMENTS, [tenantId, paymentIds, uetrs, shortIds])).map(
    ({ fileId }) => fileId,
  );
}

export function requireWithBank({ status }: Payment): void {
  if (isWithBank(status)) return;
  throw new Refusal(
    'payment_not_submitted',
    `The payment is ${status}, so the bank has never seen it.`,
  );
}
