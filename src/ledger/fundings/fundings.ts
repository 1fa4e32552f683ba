import { type Money, toUnits } from '../../money/amounts.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import type { Book } from '../book/book.js';
import { lockBook } from '../book/open-book.js';
import { SYSTEM, available } from '../book/pockets.js';
import { postBook } from '../book/post-book.js';
import type { FundingView } from '../ledger.views.js';
import type { OpenItem } from '../open-items/open-item.entity.js';
import type { Funding } from './funding.entity.js';

const INSERT_IF_NEW = statement<{ reference: string }>(`
  INSERT INTO fundings (tenant_id, reference, type, account, asset, amount, created_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING reference`);

const INSERT_ALL = statement(`
  INSERT INTO fundings (tenant_id, created_at, reference, type, account, asset, amount)
  SELECT $1, $2, reference, kind, account, asset, abs(amount)
  FROM json_to_recordset($3) AS f (reference text, kind text, account text, asset text, amount numeric)`);

/** Books money that entered or left the tenant's real bank account outside any plan. */
export async function bookFunding(
  tx: Transaction,
  tenantId: string,
  funding: Omit<FundingView, 'createdAt'>,
): Promise<FundingView> {
  const { type, account, asset, reference } = funding;
  const money = { asset, units: toUnits(funding.amount, asset) };
  const book = await lockBook(tx, { tenantId, accounts: new Set([account]) });
  if (!book.has(account)) throw notFound('account');

  // Before the funds are checked, so that a repeated withdrawal is told that it has been made.
  const row = [tenantId, reference, type, account, asset, String(money.units), book.time];
  if ((await tx.query(INSERT_IF_NEW, row)).length === 0) {
    throw new Refusal('duplicate_reference', 'A deposit or withdrawal already has this reference.');
  }

  recordFunding(book, { type, account, reference }, money, false);
  postBook(tx, book);
  return { ...funding, createdAt: book.time };
}

/**
 * Books deposits (positive) and withdrawals that a bank's lines account for, so they need no funds
 * and leave no open items. Gives, for each, the item that it would have left.
 */
export async function bookExplainedFundings(
  tx: Transaction,
  tenantId: string,
  fundings: (Money & Pick<Funding, 'account' | 'reference'>)[],
): Promise<OpenItem[]> {
  const book = await lockBook(tx, {
    tenantId,
    accounts: new Set(fundings.map(({ account }) => account)),
  });
  const items = fundings.map(({ account, reference, asset, units }): OpenItem => {
    const kind = units > 0n ? 'deposit' : 'withdrawal';
    const money = { asset, units: units > 0n ? units : -units };
    const bookingId = recordFunding(book, { type: kind, account, reference }, money, true);
    const origin = {
      otherAccount: SYSTEM.funding.account,
      planId: null,
      paymentId: null,
      reference,
    };
    return {
      tenantId,
      bookingId,
      account,
      asset,
      amount: String(units),
      kind,
      ...origin,
      createdAt: book.time,
    };
  });
  tx.send(INSERT_ALL, [tenantId, book.time, JSON.stringify(items)]);
  postBook(tx, book);
  return items;
}

/** Returns the booking's id. */
function recordFunding(
  book: Book,
  { type, account, reference }: Pick<Funding, 'type' | 'account' | 'reference'>,
  money: Money,
  isExplained: boolean,
): string {
  return book.record(
    { type: 'funding', id: reference, part: 0, reference, isExplained },
    (bookingId) => {
      if (type === 'deposit') book.move(money, SYSTEM.funding, available(account), type);
      else book.move(money, available(account), SYSTEM.funding, type);
      return bookingId;
    },
  );
}
