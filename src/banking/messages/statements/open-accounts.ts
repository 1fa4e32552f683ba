import type { Transaction } from '../../../platform/database/transaction.js';
import type { StatementAccount } from './statement-account.entity.js';
import { AccountDirectory } from './statement-accounts.js';
import { StatementSeries } from './statement-store.js';

/**
 * A tenant's accounts, while one transaction adds statements to them. An archive thus reads and
 * orders each once, and not once a message. Hold `lockBankAccounts`, and end with `saveOrders`.
 */
export class OpenAccounts {
  private knownDirectory: AccountDirectory | undefined;
  private readonly series = new Map<string, StatementSeries>();

  constructor(
    private readonly tx: Transaction,
    private readonly tenantId: string,
  ) {}

  async directory(): Promise<AccountDirectory> {
    return (this.knownDirectory ??= await AccountDirectory.read(this.tx, this.tenantId));
  }

  async seriesOf({ id }: StatementAccount): Promise<StatementSeries> {
    const series = this.series.get(id) ?? (await StatementSeries.read(this.tx, id));
    this.series.set(id, series);
    return series;
  }

  saveOrders(): void {
    for (const series of this.series.values()) series.saveOrder(this.tx);
  }
}
