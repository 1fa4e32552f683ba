import { Injectable } from '@nestjs/common';
import { recordHistory } from '../../history/history-log.js';
import type { Caller } from '../../identity/caller.js';
import { Hook } from '../../platform/database/hook.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { requireReach } from '../../rights/rights.js';
import type { FundingView } from '../ledger.views.js';
import { bookFunding } from './fundings.js';

/** Books the deposits and withdrawals that callers ask for. */
@Injectable()
export class FundingDesk {
  /** Before the account is locked, for locks that come earlier in the order. */
  readonly starting = new Hook<[tenantId: string], void>();
  readonly booked = new Hook<[tenantId: string, funding: FundingView]>();

  async fund(
    tx: Transaction,
    author: Caller,
    funding: Omit<FundingView, 'createdAt'>,
  ): Promise<FundingView> {
    requireReach(author, funding.account, 'account');
    this.starting.send(tx, author.tenantId);
    const booked = await bookFunding(tx, author.tenantId, funding);
    const { type, account, ...detail } = funding;
    recordHistory(tx, author, { action: `${type}.booked`, subject: account, detail });
    await this.booked.run(tx, author.tenantId, booked);
    return booked;
  }
}
