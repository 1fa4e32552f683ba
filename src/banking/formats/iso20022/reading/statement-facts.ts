import { createHash } from 'node:crypto';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { BookedEntry, StatementFacts } from '../../bank-report.js';
import { digestOf } from './camt-values.js';

export interface Balance {
  code: string;
  units: bigint;
  day: string | undefined;
}

/** Gathers a statement's balances and lines in one currency, and then sums it up. */
export class StatementTally {
  private readonly balances: Balance[] = [];
  private readonly lines = createHash('sha256');
  private total = 0n;
  private lineCount = 0;
  private firstDay: string | undefined;
  private lastDay: string | undefined;

  addBalance(balance: Balance): void {
    this.balances.push(balance);
  }

  addLine({ units, day, key }: BookedEntry): void {
    this.total += BigInt(units);
    this.lineCount += 1;
    this.lines.update(day + key);
    if (!this.firstDay || day < this.firstDay) this.firstDay = day;
    if (!this.lastDay || day > this.lastDay) this.lastDay = day;
  }

  /** `reportDay` stands in for any date that the bank left out. */
  facts(report: XmlNode, reportDay: string): StatementFacts {
    // A statement of several days may give each day's balances.
    const byDay = this.balances.toSorted((a, b) => (a.day ?? '').localeCompare(b.day ?? ''));
    const opened =
      byDay.find(({ code }) => code === 'OPBD') ?? byDay.find(({ code }) => code === 'PRCD');
    const closed = byDay.findLast(({ code }) => code === 'CLBD');
    const opening = (opened?.units ?? (closed && closed.units - this.total))?.toString() ?? null;
    const closing = closed?.units.toString() ?? null;
    const closingDate = closed ? (closed.day ?? this.lastDay ?? reportDay) : null;
    const number = report.text('ElctrncSeqNb') ?? report.text('LglSeqNb') ?? '';
    const sequence = [report.text('CreDtTm') ?? '', number.padStart(18, '0')];
    return {
      opening,
      closing,
      openingDate: opened?.day ?? null,
      closingDate,
      total: String(this.total),
      lineCount: this.lineCount,
      firstDay: this.firstDay ?? null,
      lastDay: this.lastDay ?? null,
      day: closingDate ?? opened?.day ?? this.lastDay ?? reportDay,
      sequence: sequence.map((part) => part.replace(/\D/g, '').slice(0, 18)).join(' '),
      fingerprint: digestOf([opening, closing, closingDate, this.lines.digest('hex')]),
    };
  }
}
