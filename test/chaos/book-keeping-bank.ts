import { hash } from 'node:crypto';
import { readXml } from '../../dist/src/platform/xml/read-xml.js';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { dateOf } from './tellings.ts';

export const asAmount = (cents) => (cents / 100).toFixed(2);

export const messageIdOf = (fileId) => fileId.replaceAll('-', '').toUpperCase();

/** The last digit of a payment's amount tells what the bank will do with it. */
export const fateOf = (cents) => ({ 7: 'rejected', 3: 'returned' })[cents % 10] ?? 'settled';

/**
 * One bank account, with the bank's own books. It pays whatever it is given, a second copy too.
 * It also charges fees and debits some payments twice, and knows by how much.
 */
export class BookKeepingBank {
  /** By MsgId: how often the file arrived and was taken, and the hashes of its bytes. */
  files = new Map();
  /** The end-to-end ids of the payments that it debited twice on purpose. */
  debitedTwice = new Set();
  injectedCents = 0;
  fees = 0;
  balanceCents = 0;
  /** By month, what it has booked in all. */
  centsByMonth = new Map();
  lastDate = undefined;
  /** Messages that wait for their time. */
  outgoing = [];
  messagesRepeated = 0;
  /** While this is a list, it gets each message that leaves, for an operator to fetch again. */
  archive = undefined;

  day = 0;
  references = 0;
  today = [];
  tomorrow = [];

  constructor(
    public IBAN,
    private random,
    private telling,
    /** Finds the group's own bank that has an IBAN. */
    private bankWith,
  ) {}

  /** Notes a copy of a file, which a gateway may then drop. */
  see(messageId, xml) {
    const file = this.files.get(messageId) ?? { timesSeen: 0, timesTaken: 0, hashes: new Set() };
    this.files.set(messageId, file);
    file.timesSeen += 1;
    file.hashes.add(hash('sha256', xml));
    return file;
  }

  /** Books the file's payments, and returns its status report. */
  take(messageId, xml) {
    this.see(messageId, xml).timesTaken += 1;
    const verdicts = readXml(Buffer.from(xml))
      .all('CstmrCdtTrfInitn/PmtInf')
      .flatMap((batch) => batch.all('CdtTrfTxInf'))
      .map((transfer) => this.pay(transfer));
    return () => statusReport(verdicts);
  }

  book(cents, more, entries = this.today) {
    entries.push({ cents, ref: `B${++this.references}`, ...more });
  }

  /** Sends a message late, and now and then twice: as the same bytes, or written afresh. */
  send(write) {
    const { random } = this;
    const copies = [write()];
    if (random.oneIn(5)) copies.push(random.oneIn(2) ? copies[0] : write());
    this.messagesRepeated += copies.length - 1;
    for (const xml of copies) {
      const daysLate = random.oneIn(8) ? 3 + random.below(5) : random.below(2);
      this.outgoing.push({ xml, day: this.day + daysLate });
    }
  }

  /** Writes the day's statement, and gives the messages whose time has come: all of them, if it is the last. */
  closeDay({ isLast = false } = {}) {
    if (isLast) this.today.push(...this.tomorrow.splice(0));
    if (this.today.length > 0) this.writeStatement();
    [this.today, this.tomorrow] = [this.tomorrow, []];
    const isDue = ({ day }) => isLast || day <= this.day;
    const due = this.outgoing.filter(isDue);
    this.outgoing = this.outgoing.filter((message) => !isDue(message));
    this.day += 1;
    const messages = due.map(({ xml }) => xml);
    this.archive?.push(...messages);
    return messages;
  }

  /** It converts francs one to one, whatever the service's rate. */
  private pay(transfer) {
    const { random } = this;
    const [endToEndId, ordered] = [
      transfer.text('PmtId/EndToEndId'),
      transfer.first('Amt/InstdAmt'),
    ];
    const [cents, currency] = [Number(ordered.text().replace('.', '')), ordered.attribute('Ccy')];
    const [fate, id] = [fateOf(cents), endToEndId];
    if (fate === 'rejected') return [{ endToEndId }, 'RJCT', 'AC04'];
    const isConverted = currency !== 'EUR';
    this.book(-cents, {
      id,
      ...(isConverted && { instructed: cents / 100, instructedIn: currency }),
    });
    if (fate === 'returned') {
      this.book(cents, { id, isReturn: true }, this.tomorrow);
      this.send(() => paymentReturn({ endToEndId }, asAmount(cents), `R${endToEndId}`));
    } else {
      this.bankWith(transfer.text('CdtrAcct/Id/IBAN'))?.book(cents, { id });
      if (!isConverted && random.oneIn(this.debitedTwice.size === 0 ? 1 : 25)) {
        this.book(-cents, { id }, random.pick([this.today, this.tomorrow]));
        this.debitedTwice.add(endToEndId);
        this.injectedCents -= cents;
      }
    }
    // After an ACSP, only the statement settles the payment.
    return [{ endToEndId }, random.pick(['ACSC', 'ACSP'])];
  }

  private writeStatement() {
    if (this.fees === 0 || this.random.oneIn(3)) {
      const cents = 1 + this.random.below(500);
      this.book(-cents, { text: 'Account fee' });
      this.fees += 1;
      this.injectedCents -= cents;
    }
    const [opening, entries, { day, IBAN }] = [this.balanceCents, this.today, this];
    this.balanceCents = entries.reduce((sum, { cents }) => sum + cents, opening);
    this.lastDate = dateOf(day);
    const month = this.lastDate.slice(0, 7);
    this.centsByMonth.set(month, (this.centsByMonth.get(month) ?? 0) + this.balanceCents - opening);
    for (const write of this.telling(IBAN, day, opening, entries)) this.send(write);
  }
}
