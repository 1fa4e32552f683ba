import { toBankId } from '../../payments/bank-ids.js';
import { standingOf, stateOf } from '../../payments/transition.js';
import type { Database } from '../../platform/database/database.js';
import { newId } from '../../platform/database/ids.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { groupBy } from '../../platform/group-by.js';
import { Packer, unpack } from '../../platform/threads/packed.js';
import { lockBankAccounts } from '../accounts/bank-accounts.js';
import type { BankReport, ReportItem, ReportedEntry } from '../formats/bank-report.js';
import { retryWaitingDebits } from '../matching/batch-debits.js';
import { saveEvidence } from '../matching/evidence-store.js';
import { matchMessage } from '../matching/match-message.js';
import { NamedFiles, lockPaymentsOf } from '../matching/named-files.js';
import type { UnmatchedItem } from '../matching/unmatched-item.entity.js';
import { explainLinesOf } from '../reconciliation/explain-lines.js';
import { carryOutTies, planTies } from '../reconciliation/ties/tie-payments.js';
import { parseMessage } from './message-reader.js';
import { RecordedAccounts } from './recorded-accounts.js';

// Version 0.1 kept the bank's messages, but no statements. `migrate` reads them, with today's readers.

const UNREAD = statement<{ id: string; tenantId: string }>(
  'SELECT id, tenant_id AS "tenantId" FROM bank_messages WHERE is_unread ORDER BY id',
);

const BYTES = statement<{ bytes: Buffer }>('SELECT bytes FROM bank_messages WHERE id = $1');

const MARK_READ = statement('UPDATE bank_messages SET is_unread = false WHERE id = $1');

type ListedEntry = Pick<UnmatchedItem, 'item' | 'matchedPaymentId'>;

// A camt.052 may also be an advice, whose entries make no lines.
const HAND_OVER = statement<ListedEntry>(`
  WITH lines AS (
    UPDATE unmatched_items SET is_line = true
    WHERE tenant_id = $1 AND bank_message_id = $2
      AND (type = 'camt.053' OR (type = 'camt.052' AND $3 AND item ->> 'status' = 'BOOK')) RETURNING *)
  SELECT item, matched_payment_id AS "matchedPaymentId" FROM lines ORDER BY id`);

/** Makes statements and lines of them, and changes no payment. Returns why any could not be read. */
export async function readEarlierMessages(database: Database): Promise<string[]> {
  const faults: string[] = [];
  for (const { id, tenantId } of await database.query(UNREAD)) {
    const [{ bytes = Buffer.of() } = {}] = await database.query(BYTES, [id]);
    const message = await parseMessage(tenantId, bytes).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      faults.push(`The bank message ${id} makes no statement. ${error.message}`);
    });
    await database.transaction(async (tx) => {
      lockBankAccounts(tx, tenantId);
      tx.send(MARK_READ, [id]);
      if (message)
        await record(tx, tenantId, await asTheyWereApplied(tx, tenantId, id, message.reports));
    });
  }
  return faults;
}

/** The evidence is kept, so that a later message is known for a repeat, but the payments stay as they are. */
async function record(tx: Transaction, tenantId: string, reports: BankReport[]): Promise<void> {
  const named = new NamedFiles();
  await named.addReports(reports);
  const accounts = await RecordedAccounts.record(tx, tenantId, reports);
  const payments = await lockPaymentsOf(tx, tenantId, named, accounts.recorded);
  await matchMessage(
    payments,
    reports,
    (account, report) => accounts.placeOf(account, report),
    () => undefined,
  );
  await accounts.matchReread(payments);
  await retryWaitingDebits(payments);
  for (const id of payments.touched) {
    const { file } = payments.require(id);
    file.setState(id, stateOf(standingOf(file.originalOf(id))));
  }

  const ties = await planTies(tx, tenantId, payments);
  await saveEvidence(tx, payments);
  await carryOutTies(tx, tenantId, ties);
  for (const recorded of accounts.recorded)
    await explainLinesOf(tx, tenantId, { ...recorded, closedPages: [] }, newId());
}

/** An entry names the payment that a person matched it to. That version knew neither reversals nor the creditor's account. */
async function asTheyWereApplied(
  tx: Transaction,
  tenantId: string,
  id: string,
  given: BankReport[],
): Promise<BankReport[]> {
  const hasNoAdvice = given.every(({ accounts }) => accounts.every((one) => one.statement));
  const listed = groupBy(await tx.query(HAND_OVER, [tenantId, id, hasNoAdvice]), ({ item }) =>
    nameOf(item),
  );
  const asApplied = (item: ReportItem): ReportItem => {
    const paymentId = listed.get(nameOf(item))?.shift()?.matchedPaymentId;
    const plain = { ...item, isReversal: undefined, creditorIban: undefined };
    return paymentId ? { ...plain, scope: 'transaction', endToEndId: toBankId(paymentId) } : plain;
  };
  const reports = structuredClone(given);
  for (const account of reports.flatMap((report) => report.accounts)) {
    const packer = new Packer<ReportedEntry>();
    for await (const piece of unpack(account.entries))
      for (const { items, booked } of piece) packer.add({ booked, items: items.map(asApplied) });
    account.entries = packer.finish();
  }
  return reports;
}

/** Equal items were listed in the order of their entries. */
function nameOf({
  kind,
  status,
  endToEndId,
  uetr,
  instructionId,
  batchId,
  amount,
}: ReportItem): string {
  return [kind, status, endToEndId, uetr, instructionId, batchId, amount?.value].join();
}
