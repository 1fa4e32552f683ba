import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type Observable, map } from 'rxjs';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { CONNECTED, notifications } from '../../platform/database/notifications.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';

const CHANNEL = 'plan_changed';
// A payload holds 8,000 bytes.
const IDS_PER_NOTIFICATION = 200;
const MIN_INTERVAL_MS = 50;

const NOTIFY = statement(`SELECT pg_notify('${CHANNEL}', ids) FROM unnest($1::text[]) AS ids`);

/**
 * Tells every instance which plans to look at again. A transaction that notifies takes a
 * server-wide lock to commit, so this is done afterwards, in batches. A signal can thus be lost,
 * which only delays a stream until its next poll.
 */
@Injectable()
export class PlanSignals {
  private readonly unsent: string[] = [];
  private isSending = false;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  signalAfterCommit(tx: Transaction, planIds: string[]): void {
    tx.afterCommit(() => {
      for (const id of planIds) this.unsent.push(id);
      if (!this.isSending) void this.sendAll();
    });
  }

  /** The ids of plans that changed, or `all` when some may have been missed. */
  listen(): Observable<string[] | 'all'> {
    return notifications(this.settings.databaseUrl, CHANNEL).pipe(
      map((payload) => (payload === CONNECTED ? 'all' : payload.split(','))),
    );
  }

  private async sendAll(): Promise<void> {
    this.isSending = true;
    while (this.unsent.length > 0) {
      const payloads: string[] = [];
      while (this.unsent.length > 0)
        payloads.push(this.unsent.splice(0, IDS_PER_NOTIFICATION).join());
      await this.database.query(NOTIFY, [payloads]).catch(() => undefined);
      await sleep(MIN_INTERVAL_MS);
    }
    this.isSending = false;
  }
}
