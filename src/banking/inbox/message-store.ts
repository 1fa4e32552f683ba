import { newId } from '../../platform/database/ids.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { inPieces, takeTurns } from '../../platform/threads/packed.js';
import type { Message } from './message-reader.js';
import type { ItemView } from './messages.views.js';

// A copy that arrives at the same moment waits here for the first to commit.
const INSERT_IF_NEW = prepared<{ id: string }>(`
  INSERT INTO bank_messages (id, tenant_id, sha256, bytes, items, is_unread) VALUES ($1, $2, $3, $4, '[]', false)
  ON CONFLICT (tenant_id, sha256) DO NOTHING RETURNING id`);

const SET_ITEMS = prepared('UPDATE bank_messages SET items = $2 WHERE id = $1');

// A row for each, so that a long list is parsed as it arrives.
const ITEMS = prepared<{ item: ItemView }>(`
  SELECT item FROM bank_messages, json_array_elements(items) AS item WHERE tenant_id = $1 AND sha256 = $2`);

/** The new message's id, or undefined if the same bytes came before. */
export async function keepMessage(
  tx: Transaction,
  tenantId: string,
  { sha256, bytes }: Message,
): Promise<string | undefined> {
  const [inserted] = await tx.query(INSERT_IF_NEW, [newId(), tenantId, sha256, bytes]);
  return inserted?.id;
}

export async function keepOutcomes(
  tx: Transaction,
  messageId: string,
  items: ItemView[],
): Promise<void> {
  const pieces: string[] = [];
  for (const piece of inPieces(items)) {
    pieces.push(JSON.stringify(piece).slice(1, -1));
    await takeTurns();
  }
  tx.send(SET_ITEMS, [messageId, `[${pieces.join()}]`]);
}

/** A repeat is not applied again, so that it cannot undo what an operator has since resolved. */
export async function outcomesOfRepeat(
  tx: Transaction,
  tenantId: string,
  sha256: string,
): Promise<ItemView[]> {
  const rows = await tx.query(ITEMS, [tenantId, sha256]);
  return rows.map(({ item }) =>
    item.outcome === 'applied' ? { ...item, outcome: 'ignored' } : item,
  );
}
