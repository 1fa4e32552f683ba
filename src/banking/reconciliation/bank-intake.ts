import { Injectable } from '@nestjs/common';
import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { isZip } from '../../platform/zip/open-zip.js';
import { lockBankAccounts } from '../accounts/bank-accounts.js';
import { FileWriter } from '../files/file-writer.js';
import type { BankReport } from '../formats/bank-report.js';
import {
  type ArchiveMember,
  type Message,
  parseArchive,
  parseMessage,
} from '../messages/message-reader.js';
import { keepMessage, keepOutcomes, outcomesOfRepeat } from '../messages/message-store.js';
import type { ArchiveView, MessageView } from '../messages/messages.views.js';
import { OpenAccounts } from '../messages/statements/open-accounts.js';
import { applyMessage } from './apply-message.js';
import { lockReconciliation } from './explaining/reconciliation-lock.js';

/** The files of a ZIP, or one message with no name. */
export type Delivery = ArchiveMember[];

/** Takes in what the bank says, whether it was posted, fetched, or came as a gateway's answer. */
@Injectable()
export class BankIntake {
  constructor(private readonly writer: FileWriter) {}

  /** Reads XML or a ZIP. Call it outside any transaction; it throws a Refusal if the bytes cannot be read. */
  async read(bytes: Buffer, tenantId: string): Promise<Delivery> {
    return isZip(bytes)
      ? parseArchive(tenantId, bytes)
      : [{ name: '', ...(await parseMessage(tenantId, bytes)) }];
  }

  async apply(
    tx: Transaction,
    author: Author,
    delivery: Delivery,
  ): Promise<ArchiveView['messages']> {
    // Now, as a later message would ask for it out of order.
    if (delivery.some((member) => 'reports' in member && hasAccounts(member.reports)))
      lockBankAccounts(tx, author.tenantId);
    const results: ArchiveView['messages'] = [];
    const accounts = new OpenAccounts(tx, author.tenantId);
    for (const member of delivery) {
      if ('error' in member) results.push(member);
      else {
        const { type, messageId, duplicate } = await this.take(tx, author, member, accounts);
        results.push({ name: member.name, type, messageId, duplicate });
      }
    }
    accounts.saveOrders();
    return results;
  }

  async receive(tx: Transaction, author: Author, message: Message): Promise<MessageView> {
    const accounts = new OpenAccounts(tx, author.tenantId);
    const view = await this.take(tx, author, message, accounts);
    accounts.saveOrders();
    return view;
  }

  private async take(
    tx: Transaction,
    author: Author,
    message: Message,
    accounts: OpenAccounts,
  ): Promise<MessageView> {
    const [{ tenantId }, { sha256, reports }] = [author, message];
    const names = { type: reports[0].type, messageId: reports[0].messageId ?? null };
    if (hasAccounts(reports)) lockBankAccounts(tx, tenantId);
    else lockReconciliation(tx, tenantId);
    const id = await keepMessage(tx, tenantId, message);
    if (!id)
      return { ...names, duplicate: true, items: await outcomesOfRepeat(tx, tenantId, sha256) };

    const items = await applyMessage(tx, this.writer, { tenantId, id, reports, accounts });
    await keepOutcomes(tx, id, items);
    recordHistory(tx, author, {
      action: 'bank_message.received',
      subject: id,
      detail: { ...names, sha256 },
    });
    return { ...names, duplicate: false, items };
  }
}

function hasAccounts(reports: BankReport[]): boolean {
  return reports.some(({ accounts }) => accounts.length > 0);
}
