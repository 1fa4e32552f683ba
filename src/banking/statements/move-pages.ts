import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import type { NamedAccount } from '../formats/bank-report.js';
import { AccountStatements } from './account-statements.js';
import { type AccountDirectory, isSameName } from './accounts/account-directory.js';
import type { StatementAccount } from './accounts/statement-account.entity.js';
import { readAgain } from './lines/line-changes.js';
import { lateDayFor } from './lines/line-store.js';
import { pairDays } from './lines/pair-days.js';
import { entriesOfPages, pagesOf } from './page-store.js';
import { type RecordedLines, recorded } from './record-pages.js';
import type { StatementPage } from './statement-page.entity.js';
import { saveStatements } from './statement-store.js';

const PAGE = statement<Pick<StatementPage, 'statementAccountId'> & NamedAccount>(`
  SELECT statement_account_id AS "statementAccountId", p.number, p.bic, p.bank_code AS "bankCode"
  FROM statement_pages p JOIN statement_accounts a ON a.id = statement_account_id WHERE tenant_id = $1 AND p.id = $2`);

const LINES_OF = (pages: string): string =>
  `SELECT unnest(line_ids) FROM page_entries WHERE page_id = ANY (${pages})`;

const ANY_EXPLAINED = statement<object>(
  `SELECT FROM ties WHERE line_id IN (${LINES_OF('$1')} UNION ALL SELECT $2::uuid) LIMIT 1`,
);

const HAND_OVER = statement('UPDATE statement_accounts SET bank_account_id = $2 WHERE id = $1');

const MOVE_LINES = statement(
  `UPDATE bank_lines SET statement_account_id = $1, journal_on = ${lateDayFor('booked_on')} WHERE id IN (${LINES_OF('$2')} EXCEPT ${LINES_OF('$3')})`,
);

const MOVED_LINES = statement<{ id: string }>(
  `SELECT * FROM (${LINES_OF('$1')} EXCEPT ${LINES_OF('$2')}) AS moved (id)`,
);

const MOVE_PAGES = statement(`
  WITH unlisted AS (DELETE FROM bank_statements WHERE id = ANY ($2))
  UPDATE statement_pages SET statement_account_id = $1 WHERE id = ANY ($2)`);

// An advice names a line only by its reference and amount, so a copy that is not needed does no harm.
const COPY_ADVICES = statement(`
  INSERT INTO advised_entries (statement_account_id, key, ids, end_to_end_id, items)
  SELECT $1, key, ids, end_to_end_id, items FROM advised_entries WHERE statement_account_id = $2 ON CONFLICT DO NOTHING`);

const DROP_OPENING = statement('DELETE FROM bank_lines WHERE id = $1');

const ADD_UP = statement(`
  UPDATE statement_accounts a SET line_total = (
    SELECT coalesce(sum(amount), 0) FROM bank_lines WHERE statement_account_id = a.id AND amount IS NOT NULL AND NOT dismissed)
  WHERE id = ANY ($1)`);

const DROP_ACCOUNT = statement(`
  WITH advices AS (DELETE FROM advised_entries WHERE statement_account_id = $1)
  DELETE FROM statement_accounts WHERE id = $1`);

/** Where a statement is kept, and how its bank named the account. */
export async function whereIsStatement(
  db: Queryable,
  tenantId: string,
  statementId: string,
): Promise<Pick<StatementPage, 'statementAccountId'> & NamedAccount> {
  const [page] = await db.query(PAGE, [tenantId, statementId]);
  if (!page) throw notFound('statement');
  return page;
}

/**
 * Gives a bank account the statements that `from` has under one number, with their lines. The bank
 * account must be the one that the directory takes the number for. Hold the lock on reconciliation.
 */
export async function moveStatements(
  tx: Transaction,
  directory: AccountDirectory,
  from: StatementAccount,
  named: NamedAccount,
): Promise<RecordedLines> {
  const pages = await pagesOf(tx, from.id);
  const [moved, left] = [
    pages.filter((page) => isSameName(page, named)),
    pages.filter((page) => !isSameName(page, named)),
  ];
  const [movedIds, leftIds] = [moved.map(({ id }) => id), left.map(({ id }) => id)];
  const takesOpening = new AccountStatements(pages).earliest?.pages.some((page) =>
    moved.includes(page),
  );
  if ((await tx.query(ANY_EXPLAINED, [movedIds, takesOpening ? from.id : null])).length > 0) {
    const detail = 'Lines of the statements with this number are explained. Reopen them first.';
    throw new Refusal('statement_in_use', detail);
  }

  const lineIds = new Set((await tx.query(MOVED_LINES, [movedIds, leftIds])).map(({ id }) => id));

  // Where it can, the account itself changes hands, so that its opening line stays the same line.
  const bankAccountId = directory.bankAccountOf({ ...named, asset: from.asset }) ?? null;
  if (
    from.bankAccountId === null &&
    !directory.accounts.some((one) => one.bankAccountId === bankAccountId)
  ) {
    tx.send(HAND_OVER, [from.id, bankAccountId]);
    from.bankAccountId = bankAccountId;
  }
  const to = directory.accountOf(tx, named, from.asset);
  if (to !== from) {
    tx.send(MOVE_LINES, [to.id, movedIds, leftIds]);
    tx.send(MOVE_PAGES, [to.id, movedIds]);
    tx.send(COPY_ADVICES, [to.id, from.id]);
    if (takesOpening || from.bankAccountId === null) tx.send(DROP_OPENING, [from.id]);
    tx.send(ADD_UP, [[from.id, to.id]]);
    if (from.bankAccountId === null) tx.send(DROP_ACCOUNT, [from.id]);
    else await saveStatements(tx, from.id, new AccountStatements(left));
  }
  const recorded = await recordAgain(tx, to, moved);
  // What a line has said of a payment depends on whose line it is, so it is taken back and read again.
  const { reread, dismissed } = recorded.changes;
  const retold = reread
    .map(({ lineId }) => lineId)
    .filter((id) => lineIds.has(id) && !dismissed.has(id));
  recorded.changes.shrunk = recorded.changes.shrunk.concat(retold);
  return { ...recorded, movedFrom: new Map([...lineIds].map((id) => [id, from.id])) };
}

/** As if the pages had just come for this account. */
export async function recordAgain(
  tx: Transaction,
  account: StatementAccount,
  pages: StatementPage[],
): Promise<RecordedLines> {
  const statements = new AccountStatements(await pagesOf(tx, account.id));
  const changed = new Set(pages.flatMap(({ id }) => statements.ofPage(id) ?? []));
  const changes = await pairDays(tx, account.id, statements, statements.daysChangedBy(changed));
  await saveStatements(tx, account.id, statements);
  for await (const piece of entriesOfPages(tx, pages)) {
    for (const { entry, lineId } of piece) readAgain(changes, lineId, entry);
  }
  return recorded(tx, account, changed, changes);
}
