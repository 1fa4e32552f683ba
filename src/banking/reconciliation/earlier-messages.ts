import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { toBankId } from '../../payments/bank-ids.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { groupBy } from '../../platform/group-by.js';
import { LOGGER, type Logger } from '../../platform/observability/logger.js';
import { type Packed, Packer, unpack } from '../../platform/threads/packed.js';
import { lockBankAccounts } from '../accounts/bank-accounts.js';
import { FileWriter } from '../files/file-writer.js';
import type { ReportedEntry, BankReport, ReportItem } from '../formats/bank-report.js';
import { parseMessage } from '../messages/message-reader.js';
import { markRead, unreadBytes, unreadMessages } from '../messages/message-store.js';
import { OpenAccounts } from '../messages/statements/open-accounts.js';
import { type ListedEntry, handOverToLines } from '../messages/unmatched-items.js';
import { applyMessage } from './apply-message.js';

/** After an upgrade, reads the messages that were stored before it into statements, once, moving no money. */
@Injectable()
export class EarlierMessages implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly writer: FileWriter,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Before the service listens, so that no report is made from half of them. */
  async onApplicationBootstrap(): Promise<void> {
    for (const { id, tenantId } of await unreadMessages(this.database)) {
      await this.read(tenantId, id).catch((error: unknown) => {
        this.logger.error(
          { err: error, bankMessageId: id },
          'An earlier bank message will be read at the next start',
        );
      });
    }
  }

  private async read(tenantId: string, id: string): Promise<void> {
    const bytes = await unreadBytes(this.database, id);
    if (!bytes) return;
    const message = await parseMessage(tenantId, bytes).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      this.logger.warn(
        { bankMessageId: id, cause: error.message },
        'An earlier bank message makes no statement',
      );
    });
    await this.database.transaction(async (tx) => {
      lockBankAccounts(tx, tenantId);
      if ((await markRead(tx, id)) && message) await this.apply(tx, tenantId, id, message.reports);
    });
  }

  private async apply(
    tx: Transaction,
    tenantId: string,
    id: string,
    given: BankReport[],
  ): Promise<void> {
    const listed = groupBy(await handOverToLines(tx, tenantId, id, given), ({ item }) =>
      nameOf(item),
    );
    const reports = structuredClone(given);
    for (const account of reports.flatMap((report) => report.accounts)) {
      if (listed.size > 0) account.entries = await asMatched(account.entries, listed);
    }
    const accounts = new OpenAccounts(tx, tenantId);
    await applyMessage(tx, this.writer, { tenantId, id, reports, accounts, isPast: true });
    accounts.saveOrders();
  }
}

/** An entry names the payment that an operator matched it to. */
async function asMatched(
  entries: Packed<ReportedEntry>,
  listed: Map<string, ListedEntry[]>,
): Promise<Packed<ReportedEntry>> {
  const packer = new Packer<ReportedEntry>();
  for await (const piece of unpack(entries)) {
    for (const { items, booked } of piece) {
      packer.add({
        booked,
        items: items.map((item): ReportItem => {
          const paymentId = listed.get(nameOf(item))?.shift()?.matchedPaymentId;
          return paymentId
            ? { ...item, scope: 'transaction', endToEndId: toBankId(paymentId) }
            : item;
        }),
      });
    }
  }
  return packer.finish();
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
