import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { isOwnPlan } from '../../rights/rights-in-sql.js';
import { type Rights, beyondAccounts, reaches } from '../../rights/rights.js';
import { lockBankAccounts } from '../accounts/bank-accounts.js';
import { NamedFiles } from '../matching/named-files.js';
import { AccountDirectory } from '../statements/accounts/account-directory.js';
import type { Message } from './message-reader.js';

const ANY_OTHERS = statement<object>(`
  SELECT FROM bank_files WHERE tenant_id = $1 AND id = ANY ($2) AND NOT ${isOwnPlan('plan_id', '$3')} LIMIT 1`);

/** Before anything is stored, and whether or not the messages have come before. */
export async function requireOwnMessages(
  tx: Transaction,
  rights: Rights,
  messages: Message[],
): Promise<void> {
  const { tenantId, accounts } = rights;
  if (accounts === null) return;
  lockBankAccounts(tx, tenantId);
  const [reports, named] = [messages.flatMap((message) => message.reports), new NamedFiles()];
  const [directory] = await Promise.all([
    AccountDirectory.read(tx, tenantId),
    named.addReports(reports),
  ]);
  const isOwn = reports
    .flatMap((report) => report.accounts)
    .every((account) => reaches(rights, directory.bankAccountOf(account)));
  if (
    !isOwn ||
    (await tx.query(ANY_OTHERS, [tenantId, await named.read(tx, tenantId), accounts])).length > 0
  )
    throw beyondAccounts("post a message that names another's bank account or payment");
}
