import { Injectable } from '@nestjs/common';
import type { Author } from '../../../history/actor.js';
import { recordHistory } from '../../../history/history-log.js';
import { formatUnits } from '../../../money/amounts.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import { FileWriter } from '../../files/file-writer.js';
import { type Line, dismissLine, noteLine, reopenLine } from '../../messages/lines/line-store.js';
import { bookLines, reverseBookings } from '../explaining/book-lines.js';
import { lockReconciliation } from '../explaining/reconciliation-lock.js';
import { tiesOfLine, undoTies } from '../explaining/ties.js';
import { forgetMatchedDebits } from '../hearing/mentions.js';
import { bankAccountOfLine, findLine, lockOpenLine, mismatch, requireKept } from './line-guards.js';
import { viewLine } from './line-list.js';
import type { BookLineDto, DismissLineDto, MatchLineDto } from './lines.dto.js';
import type { LineView } from './lines.views.js';
import { matchBookings } from './match-bookings.js';
import { matchPayments } from './match-payments.js';

/** What people do to lines. */
@Injectable()
export class LineActions {
  constructor(private readonly writer: FileWriter) {}

  async book(
    tx: Transaction,
    author: Author,
    id: string,
    { account, note }: BookLineDto,
  ): Promise<LineView> {
    const { tenantId } = author;
    const line = await lockOpenLine(tx, tenantId, id);
    await requireKept(tx, tenantId, bankAccountOfLine(line), account);
    const [result] = await bookLines(tx, tenantId, [{ line, account }]);
    if (result instanceof Refusal) throw result;
    if (note !== undefined) noteLine(tx, line, note);
    const amount = formatUnits(line.open, line.asset);
    return recorded(tx, author, line, 'line.booked', { account, asset: line.asset, amount, note });
  }

  async match(
    tx: Transaction,
    author: Author,
    id: string,
    { paymentIds, bookingIds }: MatchLineDto,
  ): Promise<LineView> {
    const { tenantId } = author;
    const line = await lockOpenLine(tx, tenantId, id);
    if (paymentIds) await matchPayments(tx, this.writer, tenantId, line, paymentIds);
    if (bookingIds) await matchBookings(tx, this.writer, tenantId, line, bookingIds);
    return recorded(tx, author, line, 'line.matched', { paymentIds, bookingIds });
  }

  async dismiss(
    tx: Transaction,
    author: Author,
    id: string,
    { note }: DismissLineDto,
  ): Promise<LineView> {
    const line = await lockOpenLine(tx, author.tenantId, id);
    if ((await tiesOfLine(tx, id)).length > 0)
      throw mismatch('Bookings are tied to the line. Reopen it first.');
    dismissLine(tx, line, note);
    return recorded(tx, author, line, 'line.dismissed', { note });
  }

  async reopen(tx: Transaction, author: Author, id: string): Promise<LineView> {
    const { tenantId } = author;
    lockReconciliation(tx, tenantId);
    const line = await findLine(tx, tenantId, id);
    const ties = await tiesOfLine(tx, id);
    if (line.byHand && !line.dismissed && ties.length === 0) return viewLine(tx, tenantId, id);

    const [booked, tied] = [
      ties.filter(({ madeBy }) => madeBy === 'book'),
      ties.filter(({ madeBy }) => madeBy !== 'book'),
    ];
    await reverseBookings(tx, tenantId, line, booked);
    await undoTies(tx, tied);
    forgetMatchedDebits(tx, id);
    reopenLine(tx, line);
    const [reversed, untied] = [booked, tied].map((some) => some.map(({ bookingId }) => bookingId));
    return recorded(tx, author, line, 'line.reopened', {
      wasDismissed: line.dismissed,
      reversed,
      untied,
    });
  }
}

function recorded(
  tx: Transaction,
  author: Author,
  { id }: Line,
  action: `line.${string}`,
  detail: object,
): Promise<LineView> {
  recordHistory(tx, author, { action, subject: id, detail });
  return viewLine(tx, author.tenantId, id);
}
