import { Injectable } from '@nestjs/common';
import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import type { Transaction } from '../../platform/database/transaction.js';
import type { FundingView } from '../ledger.views.js';
import { bookFunding } from './fundings.js';

/** Takes part in the transaction of each deposit and withdrawal. */
export interface FundingWatcher {
  /** Before the account is locked, for locks that come earlier in the order. */
  prepare(tx: Transaction, tenantId: string): void;
  booked(tx: Transaction, tenantId: string, funding: FundingView): Promise<void>;
}

/** Books the deposits and withdrawals that callers ask for. */
@Injectable()
export class FundingDesk {
  private readonly watchers: FundingWatcher[] = [];

  watch(watcher: FundingWatcher): void {
    this.watchers.push(watcher);
  }

  async fund(
    tx: Transaction,
    author: Author,
    funding: Omit<FundingView, 'createdAt'>,
  ): Promise<FundingView> {
    for (const watcher of this.watchers) watcher.prepare(tx, author.tenantId);
    const booked = await bookFunding(tx, author.tenantId, funding);
    const { type, account, ...detail } = funding;
    recordHistory(tx, author, { action: `${type}.booked`, subject: account, detail });

    for (const watcher of this.watchers) await watcher.booked(tx, author.tenantId, booked);
    return booked;
  }
}
