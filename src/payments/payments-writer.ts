import { Injectable } from '@nestjs/common';
import { EventLog, type NewEvent } from '../events/event-log.js';
import { Hook } from '../platform/database/hook.js';
import { prepared } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { bookChanges } from './book-changes.js';
import { storeDuplicateKeys } from './duplicates/duplicate-keys.js';
import { updateLookups } from './lookups/live-lookups.js';
import { lookupOf } from './lookups/lookup-keys.js';
import type { Payment } from './payment.entity.js';
import { viewPayment } from './payments.views.js';
import { hasNewFlag, hasProgressed, type PaymentChange } from './transition.js';

const INSERT_PAYMENTS = prepared(`
  WITH p AS (
    SELECT * FROM json_to_recordset($2) AS p (
      id uuid, "fileId" uuid, "planId" uuid, "planReference" text, step int, uetr uuid, account text,
      asset text, amount numeric, "bankAccountId" uuid, scheme text, batch text, instruction json,
      "executionDate" date, "createdAt" timestamptz,
      "accountKey" uuid, "nameKey" uuid, "textKey" uuid, "searchText" text,
      "shortId" text, "instructedAsset" text, "instructedAmount" numeric, code text)
  ), lookups AS (
    INSERT INTO payment_lookups (tenant_id, payment_id, asset, amount, account_key, name_key,
      text_key, search_text)
    SELECT $1, id, coalesce("instructedAsset", asset), coalesce("instructedAmount", amount), "accountKey", "nameKey", "textKey", "searchText" FROM p)
  INSERT INTO payments (tenant_id, status, returned_amount, id, file_id, plan_id,
    plan_reference, step, uetr, account, asset, amount, bank_account_id, scheme, batch, instruction,
    execution_date, created_at, short_id, instructed_asset, instructed_amount, code)
  SELECT $1, 'queued', 0, id, "fileId", "planId", "planReference", step, uetr, account, asset,
    amount, "bankAccountId", scheme, batch, instruction, "executionDate", "createdAt", "shortId", "instructedAsset", "instructedAmount", code
  FROM p`);

const UPDATE_PAYMENTS = prepared(`
  UPDATE payments SET status = p.status, reason = p.reason, reason_text = p."reasonText",
    attention = p.attention, returned_amount = p."returnedAmount",
    note = p.note, execution_date = p."executionDate"
  FROM json_to_recordset($1) AS p ("tenantId" uuid, id uuid, status text, reason text,
    "reasonText" text, attention text, "returnedAmount" numeric, note text,
    "executionDate" date)
  WHERE (payments.tenant_id, payments.id) = (p."tenantId", p.id)`);

export function insertPayments(tx: Transaction, tenantId: string, payments: Payment[]): void {
  tx.send(INSERT_PAYMENTS, [tenantId, JSON.stringify(payments.map(newRow))]);
  storeDuplicateKeys(tx, payments);
}

/** Only what differs between new payments, since writing and parsing the rest slows a payroll down. */
function newRow(payment: Payment): object {
  const { accountKey, nameKey, textKey, searchText } = lookupOf(payment);
  return {
    id: payment.id,
    fileId: payment.fileId,
    planId: payment.planId,
    planReference: payment.planReference,
    step: payment.step,
    uetr: payment.uetr,
    account: payment.account,
    asset: payment.asset,
    amount: payment.amount,
    shortId: payment.shortId ?? undefined,
    instructedAsset: payment.instructedAsset ?? undefined,
    instructedAmount: payment.instructedAmount ?? undefined,
    code: payment.code ?? undefined,
    bankAccountId: payment.bankAccountId,
    scheme: payment.scheme,
    batch: payment.batch,
    instruction: payment.instruction,
    executionDate: payment.executionDate,
    createdAt: payment.createdAt,
    accountKey,
    nameKey,
    textKey,
    searchText,
  };
}

/** The one way in which a change to a payment reaches the database, the ledger and the event log. */
@Injectable()
export class PaymentsWriter {
  readonly saved = new Hook<[tenantId: string, changes: PaymentChange[]], void>();

  constructor(private readonly events: EventLog) {}

  async save(tx: Transaction, tenantId: string, changes: PaymentChange[]): Promise<void> {
    const rows = changes.map(({ after }) => ({ ...after, instruction: undefined }));
    tx.send(UPDATE_PAYMENTS, [JSON.stringify(rows)]);
    const moved = changes.filter(
      ({ before, after }) => before.executionDate !== after.executionDate,
    );
    storeDuplicateKeys(
      tx,
      moved.map(({ after }) => after),
    );
    updateLookups(tx, changes);
    this.saved.send(tx, tenantId, changes);
    await bookChanges(tx, tenantId, changes);
    this.events.record(tx, tenantId, changes.flatMap(eventsOf));
  }
}

function eventsOf(change: PaymentChange): NewEvent[] {
  const { after } = change;
  const events = hasProgressed(change) ? [paymentEvent(after)] : [];
  if (hasNewFlag(change))
    events.push({ type: 'payment.needs_attention', data: viewPayment(after) });
  return events;
}

export function paymentEvent(payment: Payment): NewEvent {
  return { type: `payment.${payment.status}`, data: viewPayment(payment) };
}
