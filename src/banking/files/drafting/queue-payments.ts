import type { Payment } from '../../../payments/payment.entity.js';
import { insertPayments } from '../../../payments/payments-writer.js';
import type { BankGateway } from '../../../platform/config/settings.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { scheduleSend, wakeConnection } from '../sending/send-job.js';
import { type PlanPayouts, draftFiles } from './draft-files.js';

const INSERT_FILES = prepared(`
  INSERT INTO bank_files (status, tenant_id, id, plan_id, bank_account_id, connection,
    execution_date, category_purpose, batch_booking, count, totals, created_at)
  SELECT 'queued', f.* FROM json_to_recordset($1) AS f (
    "tenantId" uuid, id uuid, "planId" uuid, "bankAccountId" uuid, connection text,
    "executionDate" date, "categoryPurpose" text, "batchBooking" boolean, count int, totals jsonb,
    "createdAt" timestamptz)`);

/**
 * Creates executions' payments, their files and the jobs that send them, with no round trip.
 * Gives each plan's payments, in the order of its steps.
 */
export function queuePayments(
  tx: Transaction,
  { tenantId, tenantName }: { tenantId: string; tenantName: string },
  plans: PlanPayouts[],
  gateway: BankGateway | undefined,
): Payment[][] {
  const drafts = plans.map((plan) => draftFiles(tenantId, plan));
  const files = drafts.flat().map(({ file }) => file);
  const payments = drafts.map((ofPlan) =>
    ofPlan.flatMap((draft) => draft.payments).sort((a, b) => a.step - b.step),
  );
  if (files.length === 0) return payments;

  tx.send(INSERT_FILES, [JSON.stringify(files)]);
  insertPayments(tx, tenantId, payments.flat());
  for (const file of files) {
    if (file.connection !== null) wakeConnection(tx, file);
    else if (gateway?.tenant === tenantName)
      scheduleSend(tx, tenantName, { tenantId, fileId: file.id });
  }
  return payments;
}
