import type { INestApplicationContext } from '@nestjs/common';
import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { bankAccountsWithNumber, lockBankAccounts } from '../banking/accounts/bank-accounts.js';
import { BankInbox } from '../banking/inbox/bank-inbox.js';
import { parseMessage } from '../banking/inbox/message-reader.js';
import { listOutstanding } from '../banking/reconciliation/report/outstanding.js';
import { statementAccounts } from '../banking/statements/accounts/account-directory.js';
import { BankStatement } from '../banking/statements/bank-statement.entity.js';
import { pagesOf } from '../banking/statements/page-store.js';
import { SYSTEM_ACTOR } from '../history/actor.js';
import { toUnits } from '../money/amounts.js';
import { toBankId } from '../payments/bank-ids.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { enqueue } from '../platform/jobs/enqueue.js';
import { TaskRegistry } from '../platform/jobs/task-registry.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import type { BookedBatch, SimulatedBank } from './simulated-bank.js';
import { type StatementEntry, writeStatement } from './statement-xml.js';

const TASK = 'simulated_bank_statement';
// After the return that the statement may show.
const DELAY_SECONDS = 6;
const MAX_FIRST_DEPOSITS = 500;

/** Follows each batch that the simulated bank books with a statement of its account. */
export function deliverStatements(
  app: INestApplicationContext,
  bank: SimulatedBank,
  tenantId: string,
): void {
  const database = app.get(Database);
  bank.onBooked = (batch) =>
    database.transaction((tx) => enqueue(tx, TASK, batch, { delaySeconds: DELAY_SECONDS }));
  app.get(TaskRegistry).register({
    name: TASK,
    lane: 'main',
    run: (batch: BookedBatch) =>
      database.transaction(async (tx) => {
        // Statements take turns, as each opens with the last one's closing balance.
        lockBankAccounts(tx, tenantId);
        const xml = await statementOf(tx, tenantId, batch);
        if (!xml) return;
        const message = await parseMessage(tenantId, Buffer.from(xml));
        await app.get(BankInbox).receive(tx, { tenantId, actor: SYSTEM_ACTOR }, message);
      }),
  });
}

/** The bank keeps no state, so it takes its balance from its last statement. Undefined if this one has come. */
async function statementOf(
  tx: Transaction,
  tenantId: string,
  batch: BookedBatch,
): Promise<string | undefined> {
  const { batchId: messageId, number, asset } = batch;
  const [bankAccount] = await bankAccountsWithNumber(tx, { tenantId, asset, number });
  if (!bankAccount) return undefined;
  const [account] = await statementAccounts(tx, tenantId, bankAccount.id);
  const order = { day: 'DESC', position: 'DESC' } as const;
  const earlier = account
    ? await tx.find(BankStatement, { where: { statementAccountId: account.id }, order })
    : [];
  if (account && (await pagesOf(tx, account.id)).some((page) => page.messageId === messageId))
    return undefined;

  const last = earlier.find(({ closing }) => closing !== null);
  const market = new Market(await currentRates(tx, tenantId), undefined);
  const today = new Date().toISOString().slice(0, 10);
  const entries = [...(last ? [] : await depositsOf(tx, bankAccount)), ...entriesOf(batch, market)];
  const day = last && last.day > today ? last.day : today;
  return writeStatement({
    messageId,
    number,
    asset,
    day,
    opening: BigInt(last?.closing ?? 0),
    entries,
  });
}

/** The first statement shows the money arriving, under the references that it was booked with. */
async function depositsOf(tx: Transaction, bankAccount: BankAccount): Promise<StatementEntry[]> {
  const { data } = await listOutstanding(tx, bankAccount, { limit: MAX_FIRST_DEPOSITS });
  return data.toReversed().flatMap(({ kind, bookingId, amount, reference }) => {
    if (kind !== 'deposit' || !bookingId || !reference) return [];
    return {
      units: toUnits(amount, bankAccount.asset),
      reference: toBankId(bookingId),
      text: reference,
    };
  });
}

/** With a fee and a customer's payment, which the ledger does not know of, so that there is something to explain. */
function entriesOf({ batchId, asset, transfers }: BookedBatch, market: Market): StatementEntry[] {
  const booked = transfers.flatMap(
    ({ currency = asset, amount, isReturned, ...details }): StatementEntry[] => {
      const ordered = toUnits(amount, currency);
      const units =
        currency === asset
          ? ordered
          : withMargin(market.quote(asset, currency).unitsSpentOn(ordered));
      const debit = { ...details, units: -units, reference: `${details.endToEndId}-D` };
      return isReturned
        ? [debit, { ...details, units, reference: `${details.endToEndId}-R`, returnedFor: 'AC04' }]
        : [debit];
    },
  );
  const stem = batchId.slice(-30);
  return [
    ...booked,
    { units: -toUnits('2', asset), reference: `${stem}-F`, text: 'Transaction fee' },
    {
      units: toUnits('250', asset),
      reference: `${stem}-C`,
      party: 'Example Customer Ltd',
      text: 'Invoice 1001',
    },
  ];
}

/** A bank's rate is worse than the market's, here by 0.4%. */
function withMargin(units: bigint): bigint {
  return (units * 1004n) / 1000n;
}
