// The product's pure stages, joined as the inbox joins them, with plain lists in place of its tables.
import { WorkingFile } from '../../dist/src/banking/files/working-file.js';
import { readBankMessage } from '../../dist/src/banking/formats/read-bank-message.js';
import { retryWaitingDebits } from '../../dist/src/banking/matching/batch-debits.js';
import { paymentsWith } from '../../dist/src/banking/matching/evidence-store.js';
import * as matching from '../../dist/src/banking/matching/match-message.js';
import {
  matchCredit,
  matchDebit,
} from '../../dist/src/banking/reconciliation/lines/match-payments.js';
import { ruleFinder } from '../../dist/src/banking/reconciliation/rules/apply-rules.js';
import { AwaitedAmounts } from '../../dist/src/banking/reconciliation/rules/awaited-amounts.js';
import { flagIfCountedTwice } from '../../dist/src/banking/reconciliation/ties/counted-twice.js';
import { LineShares } from '../../dist/src/banking/reconciliation/ties/shares.js';
import {
  newlyNamedLines,
  paymentsToTie,
} from '../../dist/src/banking/reconciliation/ties/tie-payments.js';
import { wordsOf } from '../../dist/src/banking/statements/lines/line-details.js';
import { toBankId } from '../../dist/src/payments/bank-ids.js';
import { WHEREABOUTS } from '../../dist/src/payments/payment-states.js';
import { newId } from '../../dist/src/platform/database/ids.js';
import { march } from '../support/statements.ts';
import { ACCOUNT, LinesInMemory } from './lines-in-memory.ts';
import { CUSHION } from './play-month.ts';
import { DOLLARS_A_EURO } from './true-books.ts';

const TODAY = march(4);
const PLACE = { numbers: [], bankAccountIds: [ACCOUNT], series: ACCOUNT };
const sum = (items, unitsOf) => items.reduce((total, item) => total + BigInt(unitsOf(item)), 0n);
const euros = (units) => Number(units) / 100;

export class InMemory {
  bank = { IBAN: 'DE02120300000000202051' };
  store = new LinesInMemory();
  files = [];
  evidence = [];
  waiting = [];
  rules = [];
  deposits = [{ reference: 'cushion', units: BigInt(CUSHION * 100) }];
  /** A payment's shares, a deposit, or what was booked for the line. */
  ties = [];

  send(amounts, isConverted) {
    const file = {
      id: newId(),
      status: 'submitted',
      attempts: 1,
      stoppedBy: 'release',
      cancelledWhileHeld: [],
    };
    const payments = amounts.map((amount) => ({
      ...{
        id: newId(),
        uetr: newId(),
        fileId: file.id,
        batch: 'EUR',
        bankAccountId: ACCOUNT,
        executionDate: TODAY,
      },
      ...{
        asset: 'EUR',
        amount: String(amount * 100),
        instruction: { beneficiary: {} },
        returnedAmount: '0',
      },
      shortId: null,
      instructedAsset: isConverted ? 'USD' : null,
      instructedAmount: isConverted ? String(amount * 100 * DOLLARS_A_EURO) : null,
      ...{ status: 'submitted', attention: null, reason: null, reasonText: null, note: null },
    }));
    this.files.push({ file, payments });
    return {
      batchId: `${toBankId(file.id)}EUR`,
      payments: payments.map(({ id }) => ({ paymentId: id, endToEndId: toBankId(id) })),
    };
  }

  addRule(direction, text) {
    this.rules.push({ id: newId(), direction, text, maxAmount: null });
  }

  async receive(xml) {
    const [reports, startedAt] = [readBankMessage(Buffer.from(xml)), newId()];
    const isKept = ({ id, byHand }) =>
      byHand ||
      this.tiesOf(id).some((tie) => !tie.ruleId && (tie.madeBy !== 'ids' || tie.kind === 'return'));
    const { changes, lineIds, closedEntries } = await this.store.record(reports[0], isKept);
    const payments = this.lock();
    matching.withdrawChangedLines(payments, changes);
    const placeOf = ({ statement }, { type }) =>
      statement
        ? { ...PLACE, nextLine: matching.lineReader(lineIds, changes.dismissed) }
        : { ...PLACE, series: type };
    await matching.matchMessage(payments, reports, placeOf, () => {});
    await matching.matchRereadLines(payments, changes, PLACE);
    await this.follow(payments);
    this.untie(({ lineId }) => changes.repeats.includes(lineId));
    for (const id of changes.repeats) this.store.lines.delete(id);
    this.tieDeposits();
    this.applyRules(closedEntries, startedAt);
  }

  deposit(amount, reference) {
    this.deposits.push({ reference, units: BigInt(amount * 100) });
    this.tieDeposits();
  }

  lines() {
    return [...this.store.lines.values()].map(({ id, kind, bookedOn, amount }) => ({
      lineId: id,
      kind,
      on: Number(bookedOn.slice(-2)),
      amount: euros(amount),
      open: euros(this.line(id).open),
      paymentIds: this.tiesOf(id).flatMap(({ paymentId }) => paymentId ?? []),
      ruleId: this.tiesOf(id)[0]?.ruleId,
    }));
  }

  namedBy({ lineId }) {
    const tied = this.tiesOf(lineId).map(({ paymentId }) => paymentId);
    const rows = this.evidence.filter(
      (row) => row.lineId === lineId && row.evidence.source === 'line',
    );
    return rows.map(({ paymentId }) => paymentId).filter((id) => !tied.includes(id));
  }

  isTied(id) {
    return this.ties.some(({ paymentId, kind }) => paymentId === id && kind === 'settlement');
  }

  outstanding() {
    const ofPayments = this.payments().flatMap(({ id, status, amount, returnedAmount }) =>
      Object.entries({
        settlement: WHEREABOUTS[status] === 'paid' ? -BigInt(amount) : 0n,
        return: BigInt(returnedAmount),
      }).map(([kind, booked]) => {
        const tied = this.ties.filter((tie) => tie.paymentId === id && tie.kind === kind);
        return {
          kind,
          paymentId: id,
          reference: toBankId(id),
          units: booked - sum(tied, ({ units }) => units),
        };
      }),
    );
    const deposits = this.deposits.filter(
      (deposit) => !this.ties.some((tie) => tie.deposit === deposit),
    );
    return [...ofPayments.filter(({ units }) => units !== 0n), ...deposits];
  }

  book({ lineId }, ruleId?) {
    this.store.lines.get(lineId).fundings += 1;
    return this.ties.push({
      lineId,
      units: BigInt(this.line(lineId).open),
      madeBy: 'book',
      ruleId,
    });
  }

  async match({ lineId }, [id]) {
    const [line, payments, before] = [this.line(lineId), this.lock(), { ...this }];
    const [{ amount, status, instructedAsset }, open] = [
      payments.require(id).payment,
      BigInt(line.open),
    ];
    if (open > 0n && BigInt(line.amount) < 0n) return false;
    if (
      open < 0n
        ? this.isTied(id) || (!instructedAsset && BigInt(amount) > -open)
        : status === 'rejected'
    )
      return false;
    if (open < 0n) matchDebit(payments, line, id);
    else
      matchCredit(
        payments,
        line,
        id,
        instructedAsset || open < BigInt(amount) ? open : BigInt(amount),
      );
    await this.follow(payments);
    if (this.line(lineId).open !== line.open) return true;
    Object.assign(this, before);
    return false;
  }

  async matchBooking(line, item) {
    if (item.paymentId) await this.match(line, [item.paymentId]);
    else this.ties.push({ lineId: line.lineId, units: item.units, madeBy: 'match', deposit: item });
  }

  async reopen({ lineId }) {
    const payments = this.lock();
    payments.reopen(lineId);
    for (const { kind, paymentId } of this.tiesOf(lineId))
      if (kind === 'reversal') payments.touched.add(paymentId);
    this.untie((tie) => tie.lineId === lineId && tie.kind !== 'reversal');
    this.store.lines.get(lineId).byHand = true;
    await this.follow(payments);
  }

  payment(paymentId) {
    const { status, returnedAmount, attention } = this.payments().find(
      ({ id }) => id === paymentId,
    );
    return { status, returned: euros(returnedAmount), flag: attention };
  }

  totals() {
    const outstanding = this.outstanding();
    return {
      ...this.store.totals(),
      ledger: euros(sum([...this.ties, ...outstanding], ({ units }) => units)),
      outstanding: outstanding.map(({ units }) => euros(units)),
    };
  }

  payments = () => this.files.flatMap(({ payments }) => payments);
  tiesOf = (id) => this.ties.filter(({ lineId }) => lineId === id);
  untie = (isMeant) => (this.ties = this.ties.filter((tie) => !isMeant(tie)));

  line(id) {
    const line = this.store.lines.get(id);
    return {
      ...line,
      open: String(BigInt(line.amount) - sum(this.tiesOf(id), ({ units }) => units)),
    };
  }

  lock() {
    const files = this.files.map(
      ({ file, payments }) => new WorkingFile(file, payments, new Date()),
    );
    const lineIds = [...this.evidence, ...this.waiting].flatMap(({ lineId }) => lineId ?? []);
    return paymentsWith(
      files,
      this.evidence,
      this.waiting,
      new Map(lineIds.map((id) => [id, this.line(id)])),
    );
  }

  async follow(payments) {
    await retryWaitingDebits(payments);
    const named = newlyNamedLines(payments);
    this.untie(({ lineId, ruleId }) => ruleId && named.has(lineId));
    const lines = new Map(
      [...this.store.lines.keys()].map((id) => [
        id,
        { ...this.line(id), room: BigInt(this.line(id).open) },
      ]),
    );
    const ruleCredits = this.ties
      .filter(({ ruleId }) => ruleId)
      .map(({ lineId }) => ({ ...lines.get(lineId), lineId }));
    for (const id of paymentsToTie(payments)) {
      const earlier = this.ties.filter(({ paymentId }) => paymentId === id);
      const shares = new LineShares(
        payments.require(id).payment,
        payments.trailOf(id),
        earlier,
        lines,
      );
      flagIfCountedTwice(payments, id, shares, ruleCredits, TODAY);
      this.untie(({ paymentId }) => paymentId === id);
      this.ties.push(...shares.shares.map((share) => ({ ...share, paymentId: id })));
    }
    const { added, removed } = payments.evidenceChanges;
    const isRemoved = (row) =>
      removed.some(
        ({ paymentId, position }) => paymentId === row.paymentId && position === row.position,
      );
    this.evidence = [...this.evidence.filter((row) => !isRemoved(row)), ...added];
    this.waiting = payments.waiting.all;
    this.files = payments.files.map(({ file, payments: now }) => ({ file, payments: now }));
  }

  tieDeposits() {
    for (const deposit of this.outstanding().filter(({ paymentId }) => !paymentId)) {
      const line = [...this.store.lines.values()].find(
        (one) =>
          wordsOf(one).includes(deposit.reference) &&
          !one.byHand &&
          this.tiesOf(one.id).every(({ ruleId }) => ruleId),
      );
      if (!line) continue;
      this.untie(({ lineId }) => lineId === line.id);
      this.ties.push({ lineId: line.id, units: deposit.units, madeBy: 'ids', deposit });
    }
  }

  applyRules(entries, startedAt) {
    const said = this.evidence.filter(({ evidence }) => evidence.source !== 'records');
    const naming = new Set([...said, ...this.waiting].map(({ lineId }) => lineId));
    const isOnLine = (id) =>
      said.some(
        ({ paymentId, lineId, evidence }) =>
          paymentId === id && lineId && evidence.says === 'debit',
      );
    const unseen = this.payments().filter(({ id }) => !this.isTied(id) && !isOnLine(id));
    const awaited = new AwaitedAmounts(
      unseen.map((payment) => ({ ...payment, isAwaited: payment.status !== 'rejected' })),
      this.outstanding().flatMap(({ kind, units }) =>
        kind === 'return' ? { amount: String(units), days: [TODAY] } : [],
      ),
    );
    const ruleFor = ruleFinder(this.rules, startedAt);
    for (const { lineId, entry } of entries) {
      const [rule, line] = [ruleFor(lineId, entry), this.line(lineId)];
      const isFree = line.open === line.amount && !line.byHand && !naming.has(lineId);
      if (rule && isFree && !awaited.mayBe(line)) this.book({ lineId }, rule.id);
    }
  }
}
