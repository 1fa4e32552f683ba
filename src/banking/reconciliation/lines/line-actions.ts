import { Injectable } from '@nestjs/common';
import type { Author } from '../../../history/actor.js';
import { type Change, recordHistory } from '../../../history/history-log.js';
import type { Caller } from '../../../identity/caller.js';
import { formatUnits } from '../../../money/amounts.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { notFound } from '../../../platform/errors/refusal.js';
import { isUuid } from '../../../platform/validation/rules.js';
import { beyondAccounts, reaches, requireReach } from '../../../rights/rights.js';
import { hiddenAmong } from '../../../rights/withhold.js';
import { filesOnLines, lockPayments } from '../../matching/evidence-store.js';
import { requireOwnPayments } from '../../matching/locked-payments.js';
import { type Line, dismissLine, noteLine, reopenLine } from '../../statements/lines/line-store.js';
import { findOpenExpected } from '../expected/expected-store.js';
import { Reconciler } from '../reconciler.js';
import { bookLines, reverseBookings } from '../ties/book-lines.js';
import { isBookedForLine, tiesOfLines, undoTies } from '../ties/ties.js';
import { partsOfLine, recode, rememberCode } from './line-codes.js';
import {
  bankAccountOfLine,
  lockLine,
  lockOpenLine,
  mismatch,
  requireAsSeen,
  requireKept,
} from './line-guards.js';
import { viewLine } from './line-list.js';
import {
  type BookLineDto,
  CodeLineDto,
  type DismissLineDto,
  type MatchLineDto,
  SeenLineDto,
} from './lines.dto.js';
import type { LineView } from './lines.views.js';
import { matchBookings } from './match-bookings.js';
import { matchPayments } from './match-payments.js';

/** What people do to lines. */
@Injectable()
export class LineActions {
  constructor(private readonly reconciler: Reconciler) {}

  async book(tx: Transaction, author: Caller, id: string, given: BookLineDto): Promise<LineView> {
    const [{ tenantId }, { expectedId, note }] = [author, given];
    if (given.account !== undefined) requireReach(author, given.account, 'account');
    const line = await lockOpenLine(tx, tenantId, id, given.version);
    const bankAccountId = bankAccountOfLine(line);
    const item =
      expectedId === undefined ? undefined : await findOpenExpected(tx, tenantId, expectedId);
    if (item) requireReach(author, item.bankAccountId, 'expected item');
    if (item && item.bankAccountId !== bankAccountId)
      throw mismatch('The item is expected on another bank account.');
    const account = given.account ?? item?.account ?? '';
    requireReach(author, account, 'account');
    await requireKept(tx, tenantId, bankAccountId, account);
    const parts = given.parts && partsOfLine(line, given.parts);
    const code = parts ? undefined : (given.code ?? item?.code ?? undefined);
    await bookLines(tx, tenantId, [
      { line, account, units: BigInt(line.open), madeBy: 'book', code, parts, expectedId },
    ]);
    if (note !== undefined) noteLine(tx, line, note);
    if (code !== undefined) rememberCode(tx, line, code);
    const amount = formatUnits(line.open, line.asset);
    return recorded(tx, author, line, 'line.booked', {
      account,
      asset: line.asset,
      amount,
      note,
      code,
      parts: given.parts,
      expectedId,
    });
  }

  async code(
    tx: Transaction,
    author: Caller,
    id: string,
    { code, paymentId, version }: CodeLineDto,
  ): Promise<LineView> {
    const line = await lockLine(tx, author.tenantId, id);
    await requireAsSeen(tx, author.tenantId, id, version);
    const old = await recode(tx, author, line, code, paymentId);
    if (old.every((one) => one === code)) return viewLine(tx, author.tenantId, id);
    return recorded(tx, author, line, 'line.coded', {
      paymentId,
      old: { code: old.filter(Boolean).join(', ') || null },
      new: { code },
    });
  }

  async match(
    tx: Transaction,
    author: Caller,
    id: string,
    { paymentIds, paymentVersions, bookingIds, version }: MatchLineDto,
  ): Promise<LineView> {
    const { tenantId } = author;
    const line = await lockOpenLine(tx, tenantId, id, version);
    const hidden = await hiddenAmong(tx, author, paymentIds?.filter(isUuid) ?? []);
    if ([...hidden.values()].some(({ isForeign }) => isForeign)) throw notFound('payment');
    if (paymentIds)
      await matchPayments(tx, this.reconciler, author, line, paymentIds, paymentVersions);
    if (bookingIds) await matchBookings(tx, this.reconciler, author, line, bookingIds);
    return recorded(tx, author, line, 'line.matched', { paymentIds, bookingIds });
  }

  async dismiss(
    tx: Transaction,
    author: Author,
    id: string,
    { note, version }: DismissLineDto,
  ): Promise<LineView> {
    const line = await lockOpenLine(tx, author.tenantId, id, version);
    if ((await tiesOfLines(tx, [id])).length > 0)
      throw mismatch('Bookings are tied to the line. Reopen it first.');
    dismissLine(tx, line, note);
    return recorded(tx, author, line, 'line.dismissed', { note });
  }

  /** Undoes all that explains the line, and takes back what a person has said of payments by it. */
  async reopen(
    tx: Transaction,
    author: Caller,
    id: string,
    { version }: SeenLineDto,
  ): Promise<LineView> {
    const { tenantId } = author;
    const line = await lockLine(tx, tenantId, id);
    const ties = await tiesOfLines(tx, [id]);
    const payments = await lockPayments(tx, tenantId, await filesOnLines(tx, [id]));
    requireOwnPayments(author, payments);
    if (!ties.every(({ account }) => reaches(author, account)))
      throw beyondAccounts("undo what another's account has on this line");
    payments.reopen(id);
    if (line.byHand && !line.dismissed && ties.length + payments.touched.size === 0)
      return viewLine(tx, tenantId, id);
    await requireAsSeen(tx, tenantId, id, version);

    const booked = ties.filter(({ madeBy }) => madeBy === 'book');
    const tied = ties.filter((tie) => !isBookedForLine(tie));
    await reverseBookings(
      tx,
      tenantId,
      booked.map((tie) => ({ line, tie })),
    );
    await undoTies(tx, tied);
    reopenLine(tx, line);
    // A reversed second debit opens on both its lines.
    for (const { madeBy, paymentId } of ties)
      if (madeBy === 'reversal' && paymentId) payments.touched.add(paymentId);
    await this.reconciler.follow(tx, author, payments);

    const restored = payments.files.flatMap(({ changes }) => changes).map(({ after }) => after);
    recordHistory(
      tx,
      author,
      restored.map(({ id: subject, status }): Change => ({
        action: 'payment.unmatched',
        subject,
        detail: { lineId: id, status },
      })),
    );
    const [reversed, untied] = [ties.filter(isBookedForLine), tied].map((some) =>
      some.map(({ bookingId }) => bookingId),
    );
    return recorded(tx, author, line, 'line.reopened', {
      account: booked[0]?.account,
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
