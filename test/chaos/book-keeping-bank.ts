import { hash } from 'node:crypto';
import { paymentReturn, statusReport, textsIn } from '../support/bank-messages.ts';
import { statement } from './statement.ts';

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
    const amounts = textsIn(xml, 'InstdAmt');
    const verdicts = textsIn(xml, 'EndToEndId').map((endToEndId, index) =>
      this.pay(endToEndId, Number(amounts[index].replace('.', ''))),
    );
    return () => statusReport(verdicts);
  }

  book(cents, more, entries = this.today) {
    entries.push({ cents, reference: `B${++this.references}`, ...more });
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

  private pay(endToEndId, cents) {
    const { random } = this;
    const fate = fateOf(cents);
    if (fate === 'rejected') return [{ endToEndId }, 'RJCT', 'AC04'];
    this.book(-cents, { endToEndId });
    if (fate === 'returned') {
      this.book(cents, { endToEndId, isReturn: true }, this.tomorrow);
      this.send(() => paymentReturn({ endToEndId }, asAmount(cents), `R${endToEndId}`));
    } else if (random.oneIn(this.debitedTwice.size === 0 ? 1 : 25)) {
      this.book(-cents, { endToEndId }, random.pick([this.today, this.tomorrow]));
      this.debitedTwice.add(endToEndId);
      this.injectedCents -= cents;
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
    this.send(() => statement({ IBAN, day, opening, entries }));
  }
}
