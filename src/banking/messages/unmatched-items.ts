import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { newId } from '../../platform/database/ids.js';
import { prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { inPieces } from '../../platform/threads/packed.js';
import type { BankReport, ReportItem } from '../formats/bank-report.js';
import type { UnmatchedItem } from './unmatched-item.entity.js';

const INSERT = prepared(`
  INSERT INTO unmatched_items (tenant_id, bank_message_id, type, message_id, id, item)
  SELECT $1, $2, $3, $4, u.* FROM json_to_recordset($5) AS u (id uuid, item json)`);

export type KeptItem = Pick<
  UnmatchedItem,
  'id' | 'type' | 'messageId' | 'item' | 'createdAt' | 'dismissedAt' | 'note'
>;

export const KEPT_ITEM_COLUMNS = `id, type, message_id AS "messageId", item, created_at AS "createdAt",
  dismissed_at AS "dismissedAt", note`;

const LOCK = prepared<KeptItem & Pick<UnmatchedItem, 'matchedPaymentId'>>(`
  SELECT ${KEPT_ITEM_COLUMNS}, matched_payment_id AS "matchedPaymentId" FROM unmatched_items
  WHERE tenant_id = $1 AND id = $2 AND NOT is_line FOR UPDATE`);

const CLAIM = prepared(
  'UPDATE unmatched_items SET matched_payment_id = $3 WHERE tenant_id = $1 AND id = $2',
);

const SET_DISMISSAL = prepared(
  'UPDATE unmatched_items SET dismissed_at = $3, note = $4 WHERE tenant_id = $1 AND id = $2',
);

export type ListedEntry = Pick<UnmatchedItem, 'item' | 'matchedPaymentId'>;

const HAND_OVER = statement<ListedEntry>(`
  WITH lines AS (
    UPDATE unmatched_items SET is_line = true
    WHERE tenant_id = $1 AND bank_message_id = $2
      AND (type = 'camt.053' OR (type = 'camt.052' AND $3 AND item ->> 'status' = 'BOOK')) RETURNING *)
  SELECT item, matched_payment_id AS "matchedPaymentId" FROM lines ORDER BY id`);

const FORGET = statement(`
  DELETE FROM unmatched_items WHERE tenant_id = $1 AND matched_payment_id IS NULL AND item::jsonb = $2::jsonb`);

/** For a batch's debit that has come to fit, even if it was put aside. */
export function forgetUnmatched(tx: Transaction, tenantId: string, item: ReportItem): void {
  tx.send(FORGET, [tenantId, JSON.stringify(item)]);
}

export async function keepUnmatched(
  tx: Transaction,
  tenantId: string,
  bankMessageId: string,
  { type, messageId }: BankReport,
  items: ReportItem[],
): Promise<void> {
  for (const piece of inPieces(items)) {
    const rows = JSON.stringify(piece.map((item) => ({ id: newId(), item })));
    await tx.query(INSERT, [tenantId, bankMessageId, type, messageId ?? null, rows]);
  }
}

/** Takes an earlier message's statement entries off the list, as they become lines. Returns them. */
export function handOverToLines(
  tx: Transaction,
  tenantId: string,
  bankMessageId: string,
  reports: BankReport[],
): Promise<ListedEntry[]> {
  // A camt.052 may also be an advice, whose entries make no lines.
  const hasNoAdvice = reports.every(({ accounts }) => accounts.every((one) => one.statement));
  return tx.query(HAND_OVER, [tenantId, bankMessageId, hasNoAdvice]);
}

/** Takes the item off the list. It goes back if the transaction rolls back. */
export async function claimUnmatched(
  tx: Transaction,
  tenantId: string,
  id: string,
  paymentId: string,
): Promise<KeptItem> {
  const kept = await lockUnmatched(tx, tenantId, id);
  if (kept.dismissedAt)
    throw new Refusal('item_dismissed', 'The item was put aside. Reopen it to match it.');
  tx.send(CLAIM, [tenantId, id, paymentId]);
  return kept;
}

/** A repeat changes nothing. One with another note is refused, so that no note is lost unseen. */
export async function dismissUnmatched(
  tx: Transaction,
  author: Author,
  id: string,
  note: string,
): Promise<KeptItem> {
  const kept = await lockUnmatched(tx, author.tenantId, id);
  if (kept.note === note) return kept;
  if (kept.dismissedAt)
    throw new Refusal('item_dismissed', 'The item was put aside already, with another note.');
  const dismissedAt = new Date();
  tx.send(SET_DISMISSAL, [author.tenantId, id, dismissedAt, note]);
  recordHistory(tx, author, { action: 'unmatched_item.dismissed', subject: id, detail: { note } });
  return { ...kept, dismissedAt, note };
}

export async function reopenUnmatched(
  tx: Transaction,
  author: Author,
  id: string,
): Promise<KeptItem> {
  const kept = await lockUnmatched(tx, author.tenantId, id);
  if (!kept.dismissedAt) return kept;
  tx.send(SET_DISMISSAL, [author.tenantId, id, null, null]);
  const detail = { note: kept.note };
  recordHistory(tx, author, { action: 'unmatched_item.reopened', subject: id, detail });
  return { ...kept, dismissedAt: null, note: null };
}

/** People who race take turns here, so an item is never both matched and put aside. */
async function lockUnmatched(tx: Transaction, tenantId: string, id: string): Promise<KeptItem> {
  const [found] = await tx.query(LOCK, [tenantId, id]);
  if (!found) throw notFound('unmatched item');
  if (!found.matchedPaymentId) return found;
  throw new Refusal(
    'already_matched',
    `The item was matched to payment ${found.matchedPaymentId}.`,
  );
}
