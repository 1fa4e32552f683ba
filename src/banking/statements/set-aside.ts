import type { Transaction } from '../../platform/database/transaction.js';
import { unpack } from '../../platform/threads/packed.js';
import type { AccountReport } from '../formats/bank-report.js';
import { AccountStatements } from './account-statements.js';
import { entriesByDay } from './kept-entries.js';
import { insertEntries, insertPages } from './page-store.js';
import { startOf } from './statement-order.js';
import type { StatementPage } from './statement-page.entity.js';

/** It would change the opening balance, and so every closed day after it. */
export function isOlderThanFirst(page: StatementPage, pages: StatementPage[]): boolean {
  if (pages.some((one) => one.opening !== null && one.day < startOf(page))) return false;
  const [first, firstWithIt] = [pages, [...pages, page]].map(
    (some) => new AccountStatements(some).earliest,
  );
  if (!first || !firstWithIt) return false;
  return (
    page.day < startOf(first) ||
    startOf(firstWithIt) !== startOf(first) ||
    firstWithIt.opening !== first.opening
  );
}

/** Keeps the page and its entries, and makes no lines of them. */
export async function setAside(
  tx: Transaction,
  page: StatementPage,
  report: AccountReport,
): Promise<void> {
  insertPages(tx, [{ ...page, isSetAside: true }]);
  let part = 0;
  for await (const piece of unpack(report.entries)) {
    for (const [day, entries] of entriesByDay(piece))
      insertEntries(tx, { pageId: page.id, day, part, entries, lineIds: entries.map(() => null) });
    part += 1;
  }
}
