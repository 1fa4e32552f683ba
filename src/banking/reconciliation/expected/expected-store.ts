import { Any, In, IsNull } from 'typeorm';
import type { Proposable } from '../../../approvals/proposals/proposals.js';
import type { Author } from '../../../history/actor.js';
import { type Change, recordHistory } from '../../../history/history-log.js';
import { unitsOfField } from '../../../money/money-rules.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Refusal, notFound } from '../../../platform/errors/refusal.js';
import { groupBy } from '../../../platform/group-by.js';
import { isUuid } from '../../../platform/validation/rules.js';
import { findBankAccount } from '../../accounts/bank-accounts.js';
import { requireKept } from '../lines/line-guards.js';
import { lockReconciliation } from '../reconciliation-lock.js';
import { bookExpected } from './book-expected.js';
import { ExpectedItem } from './expected-item.entity.js';
import {
  type CreateExpectedDto,
  type ExpectedView,
  type ManyExpectedView,
  viewExpected,
} from './expected.dto.js';

const INSERT = statement(`
  INSERT INTO expected_items (tenant_id, id, bank_account_id, account, asset, amount, date, reference, counterparty, code, created_at)
  SELECT * FROM json_to_recordset($1) AS e ("tenantId" uuid, id uuid, "bankAccountId" uuid, account text, asset text,
    amount numeric, date date, reference text, counterparty text, code text, "createdAt" timestamptz)`);

/** Their ids are fixed before any wait for a second person. One that came alone is answered alone. */
export interface NewExpected {
  items: (CreateExpectedDto & { id: string })[];
  isAlone: boolean;
}

/** An expected debit books itself unseen, as a rule's does. */
export const NEW_EXPECTED: Proposable<NewExpected, ExpectedView | ManyExpectedView> = {
  action: 'expected.create',
  lock(_tx, _tenantId, { items, isAlone }) {
    const [first] = items;
    const given = items.map(({ id: _id, ...item }) => item);
    const isOfOne = items.every(({ bankAccountId }) => bankAccountId === first?.bankAccountId);
    return Promise.resolve({
      subject: first?.id ?? '',
      within: isOfOne ? first?.bankAccountId : undefined,
      version: '',
      detail: (isAlone && given[0]) || { items: given },
      isHarmless: !items.some(({ amount }) => amount.startsWith('-')),
    });
  },
  perform: createExpected,
};

export async function findExpected(
  db: Queryable,
  tenantId: string,
  id: string,
): Promise<ExpectedItem> {
  const [item] = isUuid(id) ? await db.find(ExpectedItem, { where: { tenantId, id } }) : [];
  if (!item) throw notFound('expected item');
  return item;
}

/** Hold `lockReconciliation`, so that it stays open. */
export async function findOpenExpected(
  tx: Transaction,
  tenantId: string,
  id: string,
): Promise<ExpectedItem> {
  const item = await findExpected(tx, tenantId, id);
  if (item.lineId === null) return item;
  throw new Refusal(
    'expected_received',
    'A line has been booked for this item. Reopen that line first.',
    { lineId: item.lineId },
  );
}

export async function deleteExpected(
  tx: Transaction,
  author: Author,
  id: string,
): Promise<ExpectedView> {
  const { tenantId } = author;
  lockReconciliation(tx, tenantId);
  const item = await findOpenExpected(tx, tenantId, id);
  const [view, { bankAccountId, amount }] = [viewExpected(item), item];
  await tx.delete(ExpectedItem, { tenantId, id });
  recordHistory(tx, author, changeOf('expected.deleted', view));
  // A line that fitted this and another now fits only that one.
  const alike = await tx.find(ExpectedItem, {
    where: { tenantId, bankAccountId, amount, lineId: IsNull() },
  });
  if (alike.length > 0)
    await bookExpected(tx, tenantId, bankAccountId, new Set(alike.map((other) => other.id)));
  return view;
}

async function createExpected(
  tx: Transaction,
  author: Author,
  { items: given, isAlone }: NewExpected,
): Promise<ExpectedView | ManyExpectedView> {
  const { tenantId } = author;
  lockReconciliation(tx, tenantId);
  const assets = new Map<string, string>();
  for (const [bankAccountId, own] of groupBy(given, (item) => item.bankAccountId)) {
    if (!isUuid(bankAccountId)) throw notFound('bank account');
    assets.set(bankAccountId, (await findBankAccount(tx, tenantId, bankAccountId)).asset);
    for (const account of new Set(own.map((item) => item.account)))
      await requireKept(tx, tenantId, bankAccountId, account);
  }
  const all = given.map(({ counterparty = null, code = null, ...item }, index): ExpectedItem => {
    const asset = assets.get(item.bankAccountId) ?? '';
    const amount = String(
      unitsOfField(isAlone ? 'amount' : `items[${index}].amount`, item.amount, asset),
    );
    return {
      ...item,
      tenantId,
      asset,
      amount,
      counterparty,
      code,
      lineId: null,
      createdAt: new Date(),
    };
  });
  const items = isAlone ? all : await withoutRepeats(tx, tenantId, all);
  const ids = items.map(({ id }) => id);
  tx.send(INSERT, [JSON.stringify(items)]);
  recordHistory(
    tx,
    author,
    items.map((item) => changeOf('expected.created', viewExpected(item))),
  );
  for (const bankAccountId of assets.keys())
    await bookExpected(tx, tenantId, bankAccountId, new Set(ids));
  const views = (
    await tx.find(ExpectedItem, { where: { tenantId, id: In(ids) }, order: { id: 'ASC' } })
  ).map(viewExpected);
  return (isAlone && views[0]) || { items: views, repeats: all.length - items.length };
}

/** A list is often sent again with a few rows more. A second copy would count twice, and keep the first from booking its line. */
async function withoutRepeats(
  db: Queryable,
  tenantId: string,
  items: ExpectedItem[],
): Promise<ExpectedItem[]> {
  const keyOf = ({ bankAccountId, amount, date, reference }: ExpectedItem): string =>
    `${bankAccountId} ${amount} ${date} ${reference.toUpperCase()}`;
  const stored = await db.find(ExpectedItem, {
    where: { tenantId, date: Any([...new Set(items.map(({ date }) => date))]) },
  });
  const known = new Set(stored.map(keyOf));
  return items.filter((item) => !known.has(keyOf(item)) && known.add(keyOf(item)));
}

function changeOf(action: Change['action'], view: ExpectedView): Change {
  const { expectedId, bankAccountId, account, asset, amount, date, reference, counterparty, code } =
    view;
  return {
    action,
    subject: expectedId,
    detail: { bankAccountId, account, asset, amount, date, reference, counterparty, code },
  };
}
