import { type Author, SYSTEM_ACTOR } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { hasOpenFundings } from '../../ledger/open-items/open-items.js';
import { newId } from '../../platform/database/ids.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { notFound } from '../../platform/errors/refusal.js';
import { isUuid } from '../../platform/validation/rules.js';
import type { BankAccount } from '../accounts/bank-account.entity.js';
import { findBankAccount, lockBankAccounts } from '../accounts/bank-accounts.js';
import type { NamedAccount } from '../formats/bank-report.js';
import { matchRereadLines } from '../matching/match-message.js';
import { NamedFiles, lockPaymentsOf } from '../matching/named-files.js';
import { AccountDirectory, assignNumber } from '../statements/accounts/account-directory.js';
import type { StatementAccount } from '../statements/accounts/statement-account.entity.js';
import { openLineIds } from '../statements/lines/line-store.js';
import { moveStatements, whereIsStatement } from '../statements/move-pages.js';
import type { RecordedLines } from '../statements/record-pages.js';
import { findStatement } from '../statements/statement-list.js';
import type { StatementView } from '../statements/statements.views.js';
import { explainLinesOf } from './explain-lines.js';
import { mismatch } from './lines/line-guards.js';
import type { Reconciler } from './reconciler.js';
import { lockReconciliation } from './reconciliation-lock.js';
import { tieByReference } from './ties/tie-references.js';

/** Settles which bank account the statement's number means. It can be changed until a line is explained. */
export async function assignStatement(
  tx: Transaction,
  reconciler: Reconciler,
  author: Author,
  statementId: string,
  bankAccountId: string,
): Promise<StatementView> {
  const { tenantId } = author;
  lockBankAccounts(tx, tenantId);
  lockReconciliation(tx, tenantId);
  const { statementAccountId, ...named } = await whereIsStatement(tx, tenantId, statementId);
  const before = await findStatement(tx, tenantId, statementId);
  if (!before) throw notFound('statement');
  if (!isUuid(bankAccountId)) throw notFound('bank account');
  const bankAccount = await findBankAccount(tx, tenantId, bankAccountId);
  if (bankAccount.asset !== before.asset)
    throw mismatch(
      `The statement is in ${before.asset}, and the bank account in ${bankAccount.asset}.`,
    );

  assignNumber(tx, bankAccount, named);
  if (before.bankAccountId === bankAccountId) return before;
  const directory = await AccountDirectory.read(tx, tenantId);
  const from = directory.accounts.find(({ id }) => id === statementAccountId);
  if (from) await move(tx, reconciler, directory, from, named);
  await moveUnassigned(tx, reconciler, await AccountDirectory.read(tx, tenantId), bankAccountId);
  const detail = { number: named.number, bankAccountId, formerBankAccountId: before.bankAccountId };
  recordHistory(tx, author, { action: 'statement.assigned', subject: statementId, detail });
  return { ...before, bankAccountId };
}

/** A new bank account gets the statements that came for it earlier. One that keeps more ledger accounts may have more deposits. */
export async function adoptStatements(
  tx: Transaction,
  reconciler: Reconciler,
  bankAccount: BankAccount,
): Promise<void> {
  const { tenantId, asset, id: bankAccountId } = bankAccount;
  lockReconciliation(tx, tenantId);
  const directory = await AccountDirectory.read(tx, tenantId);
  await moveUnassigned(tx, reconciler, directory, bankAccountId);
  const own = directory.accounts.find((account) => account.bankAccountId === bankAccountId);
  if (own && (await hasOpenFundings(tx, tenantId, asset)))
    await tieByReference(tx, { tenantId, asset, bankAccountId }, await openLineIds(tx, own.id));
}

/** Those whose number now means this bank account, however it is written. */
async function moveUnassigned(
  tx: Transaction,
  reconciler: Reconciler,
  directory: AccountDirectory,
  bankAccountId: string,
): Promise<void> {
  for (const account of directory.accounts.filter((one) => one.bankAccountId === null)) {
    if (directory.bankAccountOf(account) === bankAccountId)
      await move(tx, reconciler, directory, account, account);
  }
}

async function move(
  tx: Transaction,
  reconciler: Reconciler,
  directory: AccountDirectory,
  from: StatementAccount,
  named: NamedAccount,
): Promise<void> {
  const startedAt = newId();
  await applyAgain(
    tx,
    reconciler,
    directory,
    await moveStatements(tx, directory, from, named),
    startedAt,
  );
}

/** For statements that were stored earlier, and count for the account from now on. Lines with a higher id than `startedAt` are new. */
export async function applyAgain(
  tx: Transaction,
  reconciler: Reconciler,
  directory: AccountDirectory,
  recorded: RecordedLines,
  startedAt: string,
): Promise<void> {
  const { tenantId } = recorded.account;
  const payments = await lockPaymentsOf(tx, tenantId, new NamedFiles(), [recorded]);
  await matchRereadLines(payments, recorded.changes, directory.placeOfLines(recorded.account));
  await reconciler.followBank(tx, { tenantId, actor: SYSTEM_ACTOR }, payments);
  await explainLinesOf(tx, tenantId, recorded, startedAt);
}
