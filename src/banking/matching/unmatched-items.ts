import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { newId } from '../../platform/database/ids.js';
import { type Queryable, prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { AFTER_EVERY_ID, type PageQuery, withinPageSize } from '../../platform/http/paging.js';
import { inPieces, takeTurns } from '../../platform/threads/packed.js';
import type { BankReport, ReportItem } from '../formats/bank-report.js';
import type { UnmatchedItem } from './unmatched-item.entity.js';

// Each of a day's reports may repeat the entries of the one before. The bank's reference and the day show that.
const INSERT = prepared(`
  INSERT INTO unmatched_items (tenant_id, bank_message_id, type, message_id, id, item)
  SELECT $1, $2, $3, $4, u.* FROM json_to_recordset($5) AS u (id uuid, item json)
  WHERE u.item ->> 'returnId' IS NULL OR u.item ->> 'date' IS NULL OR NOT EXISTS (
    SELECT FROM unmatched_items
    WHERE (tenant_id, md5(item::text)) = ($1, md5(u.item::text)) AND type = $3 AND bank_message_id <> $2 OFFSET 0)`);

export type KeptItem = Pick<
  UnmatchedItem,
  'id' | 'type' | 'messageId' | 'item' | 'createdAt' | 'dismissedAt' | 'note'
>;

const KEPT_ITEM_COLUMNS = `id, type, message_id AS "messageId", item, created_at AS "createdAt",
  dismissed_at AS "dismissedAt", note`;

const LOCK = prepared<KeptItem & Pick<UnmatchedItem, 'matchedPaymentId'>>(`
  SELECT ${KEPT_ITEM_COLUMNS}, matched_payment_id AS "matchedPaymentId" FROM unmatched_items
  WHERE tenant_id = $1 AND id = $2 AND NOT is_line FOR UPDATE`);

const SET_MATCH = prepared(
  'UPDATE unmatched_items SET matched_payment_id = $3 WHERE tenant_id = $1 AND id = $2',
);

const SET_DISMISSAL = prepared(
  'UPDATE unmatched_items SET dismissed_at = $3, note = $4 WHERE tenant_id = $1 AND id = $2',
);

const LIST = statement<KeptItem>(
  withinPageSize(`
  SELECT ${KEPT_ITEM_COLUMNS} FROM unmatched_items
  WHERE tenant_id = $1 AND id < $2 AND matched_payment_id IS NULL AND NOT is_line
    AND (dismissed_at IS NOT NULL) = $4
  ORDER BY id DESC LIMIT $3`),
);

const FORGET = statement(`
  DELETE FROM unmatched_items WHERE tenant_id = $1 AND matched_payment_id IS NULL AND item::jsonb = $2::jsonb`);

/** Newest first, with one to spare. */
export function pageOfUnmatched(
  db: Queryable,
  tenantId: string,
  { cursor = AFTER_EVERY_ID, limit }: PageQuery,
  areDismissed: boolean,
): Promise<KeptItem[]> {
  return db.query(LIST, [tenantId, cursor, limit + 1, areDismissed]);
}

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
    await takeTurns();
    const rows = JSON.stringify(piece.map((item) => ({ id: newId(), item })));
    tx.send(INSERT, [tenantId, bankMessageId, type, messageId ?? null, rows]);
  }
}

/** Takes the item off the list. It goes back if the transaction rolls back. */
export async function markMatched(
  tx: Transaction,
  tenantId: string,
  id: string,
  paymentId: string,
): Promise<KeptItem> {
  const kept = await lockUnmatched(tx, tenantId, id);
  if (kept.dismissedAt)
    throw new Refusal('item_dismissed', 'The item was put aside. Reopen it to match it.');
  tx.send(SET_MATCH, [tenantId, id, paymentId]);
  return kept;
}

/** Puts the item back on the list. Its `matchedPaymentId` is as it was. */
export async function markUnmatched(
  tx: Transaction,
  tenantId: string,
  id: string,
): Promise<KeptItem & Pick<UnmatchedItem, 'matchedPaymentId'>> {
  const [found] = await tx.query(LOCK, [tenantId, id]);
  if (!found) throw notFound('unmatched item');
  tx.send(SET_MATCH, [tenantId, id, null]);
  return found;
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
