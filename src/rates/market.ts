import type { Money } from '../money/amounts.js';
import { Quote, inWholeUnits } from '../money/conversion.js';
import { Fraction } from '../money/fraction.js';
import { Refusal } from '../platform/errors/refusal.js';
import type { Rates } from './rate-tables.js';

const ONE = new Fraction(1n);

/** Prices from one rate table. It refuses only when a price is really needed. */
export class Market {
  constructor(
    private readonly table: Rates | undefined,
    private readonly maxAgeSeconds: number | undefined,
  ) {}

  /** The same prices, however old. They are for judging a plan, and never for booking one. */
  get lastKnown(): Market {
    return new Market(this.table, undefined);
  }

  quote(from: string, to: string): Quote {
    const midRate = this.midRate(from, to);
    return new Quote(from, to, midRate, this.table?.spreadBps ?? 0);
  }

  /** What the holdings are worth in whole units of one asset, at mid rates. */
  worth(holdings: Money[], asset: string): Fraction {
    return holdings.reduce(
      (sum, money) => sum.plus(inWholeUnits(money).times(this.midRate(money.asset, asset))),
      new Fraction(0n),
    );
  }

  private midRate(from: string, to: string): Fraction {
    if (from === to) return ONE;
    const rate = this.perBase(to).over(this.perBase(from));
    this.requireFresh();
    return rate;
  }

  private perBase(asset: string): Fraction {
    if (asset === this.table?.base) return ONE;
    const rate = this.table?.rates[asset];
    if (rate !== undefined) return Fraction.of(rate);
    throw new Refusal(
      'rate_unavailable',
      `There is no rate for ${asset}. PUT /api/rates loads one.`,
    );
  }

  private requireFresh(): void {
    const until =
      this.table && this.maxAgeSeconds !== undefined && usableUntil(this.table, this.maxAgeSeconds);
    if (!this.table || !until || Date.now() <= until.getTime()) return;
    const { asOf } = this.table;
    const detail = `The rates are as of ${asOf.toISOString()}, more than ${this.maxAgeSeconds} s ago.`;
    throw new Refusal('rate_stale', detail);
  }
}

/** Null for the sandbox's samples, which never go stale. */
export function usableUntil({ source, asOf }: Rates, maxAgeSeconds: number): Date | null {
  return source === 'sample' ? null : new Date(asOf.getTime() + maxAgeSeconds * 1000);
}
