import { hasOpenFundings } from '../../ledger/open-items/open-items.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { unpack } from '../../platform/threads/packed.js';
import type { FileWriter } from '../files/file-writer.js';
import type { BankReport } from '../formats/bank-report.js';
import { nameLines } from '../messages/lines/line-store.js';
import type { ItemView } from '../messages/messages.views.js';
import { NamedIds } from '../messages/payment-finder.js';
import type { OpenAccounts } from '../messages/statements/open-accounts.js';
import { addToLineTotal } from '../messages/statements/statement-accounts.js';
import { type StoredAccount, storeAccounts } from '../messages/store-accounts.js';
import { keepUnmatched } from '../messages/unmatched-items.js';
import { lockReconciliation } from './explaining/reconciliation-lock.js';
import { tieByReference } from './explaining/tie-references.js';
import { hearWaiting } from './hearing/batch-debits.js';
import { hearAccount } from './hearing/hear-account.js';
import { type Minutes, hearStatuses } from './hearing/hear-statuses.js';
import { Hearing } from './hearing/hearing.js';
import { applyRules } from './rules/apply-rules.js';

export interface Arrival {
  tenantId: string;
  /** Of the stored message. */
  id: string;
  reports: BankReport[];
  accounts: OpenAccounts;
  /** It was applied when it came, and is now only read into statements. */
  isPast?: boolean;
}

/** Stores a message's lines, moves its payments, and explains what it can. For a camt message, hold `lockBankAccounts`. */
export async function applyMessage(
  tx: Transaction,
  writer: FileWriter,
  arrival: Arrival,
): Promise<ItemView[]> {
  const { tenantId, reports, accounts, isPast } = arrival;
  const ids = new NamedIds();
  const storedOf = new Map<BankReport, StoredAccount[]>();
  for (const report of reports) {
    for await (const items of unpack(report.items)) ids.add(items);
    storedOf.set(report, await storeAccounts(tx, accounts, report, ids));
  }
  const stored = [...storedOf.values()].flat();
  const fileIds = await ids.files(tx, tenantId);

  lockReconciliation(tx, tenantId);
  for (const { account, namings, total } of stored) {
    if (account) addToLineTotal(tx, account.id, total);
    await nameLines(tx, namings);
  }
  const lineIds = stored.flatMap(({ namings }) => namings.map(({ lineId }) => lineId));
  const hearing = await Hearing.open(tx, { tenantId, fileIds, lineIds, isPast });
  const outcomes: ItemView[] = [];
  for (const report of reports) {
    const minutes: Minutes = { outcomes, unmatched: [] };
    await hearStatuses(hearing, report, minutes);
    for (const account of storedOf.get(report) ?? []) {
      await hearAccount(hearing, await accounts.directory(), report.type, account, minutes);
    }
    if (!isPast) await keepUnmatched(tx, tenantId, arrival.id, report, minutes.unmatched);
  }
  await hearWaiting(hearing);
  // Late, as this locks accounts, which executions may be waiting for.
  await hearing.save(tx, writer);
  for (const account of stored) await explainTheRest(tx, arrival, account);
  return outcomes;
}

/** By reference first, so that a rule never books what the ledger holds already. */
async function explainTheRest(
  tx: Transaction,
  { tenantId, isPast }: Arrival,
  { account, newLines, namings }: StoredAccount,
): Promise<void> {
  if (!account?.bankAccountId || newLines.size + namings.length === 0) return;
  const { asset, bankAccountId } = account;
  const namedIds = (wereMadeNow: boolean): string[] =>
    namings.flatMap(({ lineId, isNew = false }) => (isNew === wereMadeNow ? lineId : []));
  const fresh = [...newLines.values(), ...namedIds(true)];
  if (await hasOpenFundings(tx, tenantId, asset))
    await tieByReference(tx, { tenantId, asset, bankAccountId }, [...namedIds(false), ...fresh]);
  if (!isPast) await applyRules(tx, tenantId, bankAccountId, fresh);
}
