import { newId } from '../../platform/database/ids.js';
import type { ReportItem } from '../formats/bank-report.js';
import type { WaitingDebit } from './evidence.entity.js';

/** The waiting debits of some locked files, changed in memory until they are saved. */
export class WaitingDebits {
  /** Advices' debits that have come to fit. They were listed as unmatched while they waited. */
  readonly fitted: ReportItem[] = [];
  private readonly byName: Map<string, WaitingDebit>;

  constructor(private readonly stored: WaitingDebit[]) {
    this.byName = new Map(stored.map((debit) => [nameOf(debit), debit]));
  }

  get all(): WaitingDebit[] {
    return [...this.byName.values()];
  }

  get changes(): { added: WaitingDebit[]; removed: WaitingDebit[] } {
    const [before, now] = [new Set(this.stored), new Set(this.all)];
    return {
      added: this.all.filter((one) => !before.has(one)),
      removed: this.stored.filter((one) => !now.has(one)),
    };
  }

  /** Once, however often the bank repeats it. */
  add(debit: Omit<WaitingDebit, 'id' | 'lineId'>): void {
    const name = nameOf(debit);
    if (!this.byName.has(name))
      this.byName.set(name, { ...debit, id: newId(), lineId: debit.origin.lineId ?? null });
  }

  remove(debit: WaitingDebit): void {
    this.byName.delete(nameOf(debit));
  }

  removeFromLines(lineIds: ReadonlySet<string>): void {
    for (const debit of this.all) if (lineIds.has(debit.lineId ?? '')) this.remove(debit);
  }
}

function nameOf({ origin, item }: Pick<WaitingDebit, 'origin' | 'item'>): string {
  return `${origin.lineId ?? [origin.series, origin.reference].join()} ${JSON.stringify(item)}`;
}
