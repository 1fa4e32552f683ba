import { statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';
import type { StatementAccount } from './statement-account.entity.js';
import { AccountDirectory } from './statement-accounts.js';
import { StatementSeries } from './statement-store.js';

const ADOPT = statement('UPDATE statement_accounts SET bank_account_id = $2 WHERE id = $1');

// Moves what account $2 has to account $1, but for what $1 has already. Nothing is tied to either yet.
const MERGE = [
  `DELETE FROM bank_lines l WHERE statement_account_id = $2 AND (kind = 'opening' OR EXISTS (
     SELECT FROM bank_lines
     WHERE (statement_account_id, key, booked_on, ordinal) = ($1, l.key, l.booked_on, l.ordinal)))`,
  `WITH moved AS (UPDATE bank_lines SET statement_account_id = $1 WHERE statement_account_id = $2 RETURNING *)
   UPDATE statement_accounts
   SET line_total = line_total + (SELECT coalesce(sum(amount), 0) FROM moved WHERE NOT dismissed) WHERE id = $1`,
  `WITH moved AS (DELETE FROM repeated_lines WHERE statement_account_id = $2 RETURNING *)
   INSERT INTO repeated_lines (statement_account_id, booked_on, key, counts)
   SELECT $1, booked_on, key, counts FROM moved ON CONFLICT DO NOTHING`,
  `WITH moved AS (DELETE FROM advised_entries WHERE statement_account_id = $2 RETURNING *)
   INSERT INTO advised_entries (statement_account_id, key, ids, end_to_end_id, items)
   SELECT $1, key, ids, end_to_end_id, items FROM moved ON CONFLICT DO NOTHING`,
  'UPDATE bank_statements SET statement_account_id = $1 WHERE statement_account_id = $2',
  'DELETE FROM statement_accounts WHERE id = $2 AND id <> $1',
].map((sql) => statement(sql));

/** Where a bank account's lines are. A new one gets the statements that came for it earlier, by its IBAN or by its number. */
export async function adoptStatements(
  tx: Transaction,
  { tenantId, id }: BankAccount,
): Promise<StatementAccount | undefined> {
  const directory = await AccountDirectory.read(tx, tenantId);
  const own = directory.accounts.find(({ bankAccountId }) => bankAccountId === id);
  if (own) return own;
  const [first, ...others] = directory.accounts.filter(
    (account) => account.bankAccountId === null && directory.bankAccountOf(account) === id,
  );
  if (!first) return undefined;
  tx.send(ADOPT, [first.id, id]);
  for (const other of others) for (const sql of MERGE) tx.send(sql, [first.id, other.id]);
  if (others.length > 0) (await StatementSeries.read(tx, first.id)).saveOrder(tx);
  return { ...first, bankAccountId: id };
}
