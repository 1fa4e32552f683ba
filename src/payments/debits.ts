import type { Evidence } from './evidence.js';
import { Returns } from './returns.js';

/** Counts a payment's debits, to tell a second one from a repeat of the first. */
export class Debits {
  private readonly bySeries = new Map<string | undefined, Set<string>>();
  /** The reversals that have cancelled a second debit. */
  private reversals = new Returns();

  constructor(private readonly amount: bigint) {}

  /** The second and later debits that no reversal has cancelled. */
  get excess(): bigint {
    return this.repeated - this.reversals.total / this.amount;
  }

  /** A second debit is on another line, or in the same type of advice under another reference. True if this is one. */
  add({ series, lineId, reference, repeat = 0, isNoDebit }: Evidence): boolean {
    const name = lineId ?? reference;
    if (isNoDebit || (name === undefined && repeat === 0)) return false;
    const before = this.repeated;
    const known = this.bySeries.get(series) ?? new Set();
    this.bySeries.set(series, known.add(`${name} 0`).add(`${name} ${repeat}`));
    return this.repeated > before && this.excess > 0n;
  }

  /** False if there is no second debit for it to cancel. */
  cancelBy(reversal: Evidence): boolean {
    // It counts as one debit, whatever rate the bank took for it.
    const reversals = this.reversals.with({ ...reversal, units: String(this.amount) });
    // With no debit open, it can only be an earlier reversal that is told again.
    const limit = reversal.hasNoOpenDebit ? this.reversals.total : this.repeated * this.amount;
    if (reversals.total > limit) return false;
    this.reversals = reversals;
    return true;
  }

  private get repeated(): bigint {
    return BigInt(Math.max(1, ...[...this.bySeries.values()].map(({ size }) => size)) - 1);
  }
}
