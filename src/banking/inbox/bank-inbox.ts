import { Injectable } from '@nestjs/common';
import { EventLog } from '../../events/event-log.js';
import type { Author } from '../../history/actor.js';
import { type Change, recordHistory } from '../../history/history-log.js';
import { endToEndIdOf } from '../../payments/bank-ids.js';
import { Payment } from '../../payments/payment.entity.js';
import { newId } from '../../platform/database/ids.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { addTo } from '../../platform/group-by.js';
import { isZip } from '../../platform/zip/open-zip.js';
import { lockBankAccounts } from '../accounts/bank-accounts.js';
import type { AccountReport, BankReport, ReportItem } from '../formats/bank-report.js';
import type { LockedPayments } from '../matching/locked-payments.js';
import { type ReportPlace, matchMessage } from '../matching/match-message.js';
import { NamedFiles, lockPaymentsOf } from '../matching/named-files.js';
import { keepUnmatched } from '../matching/unmatched-items.js';
import { explainLinesOf } from '../reconciliation/explain-lines.js';
import { Reconciler } from '../reconciliation/reconciler.js';
import { lockReconciliation } from '../reconciliation/reconciliation-lock.js';
import { type ArchiveMember, type Message, parseArchive, parseMessage } from './message-reader.js';
import { keepMessage, keepOutcomes, outcomesOfRepeat } from './message-store.js';
import {
  type ArchiveView,
  type ItemView,
  type MessageView,
  viewItem,
  viewMember,
} from './messages.views.js';
import { RecordedAccounts } from './recorded-accounts.js';

/** The files of a ZIP, or one message with no name. */
export type Delivery = ArchiveMember[];

/** A message that has not come before, with the id that it is stored under. */
type NewMessage = Message & { id: string };

/** Takes in what the bank says, whether it was posted, fetched, or came as a gateway's answer. */
@Injectable()
export class BankInbox {
  constructor(
    private readonly reconciler: Reconciler,
    private readonly events: EventLog,
  ) {}

  /** Reads a message or a ZIP. Call it outside any transaction; it throws a Refusal if the bytes cannot be read. */
  async read(bytes: Buffer, tenantId: string): Promise<Delivery> {
    return isZip(bytes)
      ? parseArchive(tenantId, bytes)
      : [{ name: '', ...(await parseMessage(tenantId, bytes)) }];
  }

  async receive(tx: Transaction, author: Author, message: Message): Promise<MessageView> {
    const view = (await this.receiveAll(tx, author, [message])).get(message);
    if (!view) throw new Error('The message has no answer');
    return view;
  }

  async receiveArchive(
    tx: Transaction,
    author: Author,
    delivery: Delivery,
  ): Promise<ArchiveView['messages']> {
    const views = await this.receiveAll(
      tx,
      author,
      delivery.filter((member) => 'reports' in member),
    );
    return delivery.map((member) =>
      'error' in member ? member : viewMember(member, views.get(member)),
    );
  }

  /** However many messages there are, each payment is locked, booked and saved once. */
  private async receiveAll(
    tx: Transaction,
    author: Author,
    messages: Message[],
  ): Promise<Map<Message, MessageView>> {
    const { tenantId } = author;
    const hasAccounts = ({ reports }: Message): boolean =>
      reports.some(({ accounts }) => accounts.length > 0);
    // A copy of a message waits for the first at one of these, and so never holds a lock that the first needs.
    if (messages.some(hasAccounts)) lockBankAccounts(tx, tenantId);
    if (!messages.every(hasAccounts)) lockReconciliation(tx, tenantId);
    const ids = await Promise.all(messages.map((message) => keepMessage(tx, tenantId, message)));
    const fresh = new Map(
      messages.flatMap((message, index) => (ids[index] ? [[message, ids[index]] as const] : [])),
    );

    const views =
      fresh.size > 0 ? await this.apply(tx, author, fresh) : new Map<Message, MessageView>();
    const repeats = messages.filter((message) => !fresh.has(message));
    const outcomes = await Promise.all(
      repeats.map(({ sha256 }) => outcomesOfRepeat(tx, tenantId, sha256)),
    );
    for (const [index, message] of repeats.entries())
      views.set(message, { ...namesOf(message), duplicate: true, items: outcomes[index] ?? [] });
    return views;
  }

  /** The way of every message: record its lines, add evidence to payments, book their verdicts, and explain the lines. */
  private async apply(
    tx: Transaction,
    author: Author,
    messages: Map<Message, string>,
  ): Promise<Map<Message, MessageView>> {
    const [{ tenantId }, startedAt] = [author, newId()];
    const reports = [...messages.keys()].flatMap((message) => message.reports);
    const named = new NamedFiles();
    // The ids are gathered while the database stores the lines.
    const [accounts] = await Promise.all([
      RecordedAccounts.record(tx, tenantId, reports),
      named.addReports(reports),
    ]);
    const payments = await lockPaymentsOf(tx, tenantId, named, accounts.recorded);

    const views = new Map<Message, MessageView>();
    const spokenOf = new Map<MessageView, Set<string>>();
    for (const [message, id] of messages) {
      const { items, paymentIds } = await matchAndKeep(tx, tenantId, payments, accounts, {
        ...message,
        id,
      });
      const view = {
        ...namesOf(message),
        duplicate: false,
        items,
        statements: accounts.statementsOf(message.reports),
        setAside: accounts.countSetAside(message.reports),
      };
      views.set(message, view);
      spokenOf.set(view, paymentIds);
    }
    await accounts.matchReread(payments);
    recordHistory(
      tx,
      author,
      [...messages].map(([message, subject]): Change => ({
        action: 'bank_message.received',
        subject,
        detail: { ...namesOf(message), sha256: message.sha256 },
      })),
    );

    this.events.record(
      tx,
      tenantId,
      accounts.received.map((data) => ({ type: 'statement.received', data })),
    );
    const barred = await this.reconciler.followBank(tx, author, payments);
    for (const [message, id] of messages) {
      const items = views.get(message)?.items ?? [];
      if (barred.length > 0) markIgnored(items, barred);
      await keepOutcomes(tx, id, items);
    }
    for (const [view, ids] of spokenOf)
      view.flagged = [...ids].filter((id) => payments.isNewlyFlagged(id)).length || undefined;
    for (const recorded of accounts.recorded)
      await explainLinesOf(tx, tenantId, recorded, startedAt);
    return views;
  }
}

/** Keeps for a person the items that named no payment and have no line. */
async function matchAndKeep(
  tx: Transaction,
  tenantId: string,
  payments: LockedPayments,
  accounts: RecordedAccounts,
  { id, reports }: NewMessage,
): Promise<{ items: ItemView[]; paymentIds: Set<string> }> {
  const paymentIds = new Set<string>();
  const unmatched = new Map<BankReport, ReportItem[]>();
  const placeOf = (account: AccountReport, report: BankReport): ReportPlace =>
    accounts.placeOf(account, report);
  const items = await matchMessage(
    payments,
    reports,
    placeOf,
    ({ item, outcome, paymentId, report, isOnStatement }) => {
      if (outcome === 'unmatched' && !isOnStatement) addTo(unmatched, report, item);
      if (paymentId) paymentIds.add(paymentId);
      return viewItem(
        item,
        outcome,
        paymentId && endToEndIdOf(payments.require(paymentId).payment),
      );
    },
  );
  for (const [report, left] of unmatched) await keepUnmatched(tx, tenantId, id, report, left);
  return { items, paymentIds };
}

function markIgnored(items: ItemView[], payments: Payment[]): void {
  const ids = new Set(payments.map(endToEndIdOf));
  for (const item of items)
    if (ids.has(item.endToEndId?.toUpperCase() ?? '')) item.outcome = 'ignored';
}

function namesOf({ reports: [first] }: Message): Pick<MessageView, 'type' | 'messageId'> {
  return { type: first.type, messageId: first.messageId ?? null };
}
