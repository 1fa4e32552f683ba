import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Observable, type Subscriber, type Subscription, interval, map, merge } from 'rxjs';
import type { PlanStatus } from '../../plans/plan-status.js';
import type { PlanKey } from '../../plans/plans.service.js';
import { Database } from '../../platform/database/database.js';
import { statement } from '../../platform/database/statement.js';
import { LOGGER, type Logger } from '../../platform/observability/logger.js';
import { PlanProgress, type StatusSnapshot, revisionOf } from '../plan-progress.js';
import { PlanSignals } from './plan-signals.js';

// Covers a signal that was lost with the instance that was about to send it.
const POLL_INTERVAL_MS = 2000;

const VERSIONS = statement<{ id: string; status: PlanStatus; revision: number | null }>(`
  SELECT p.id, p.status, e.revision FROM json_to_recordset($1) AS k ("tenantId" uuid, id uuid)
  JOIN plans p ON (p.tenant_id, p.id) = (k."tenantId", k.id)
  LEFT JOIN executions e ON (e.tenant_id, e.plan_id) = (p.tenant_id, p.id)`);

interface Watch {
  key: PlanKey;
  /** Each subscriber, and the version that it has seen. */
  versions: Map<Subscriber<StatusSnapshot>, number>;
}

/** However many streams are open, they share one listener and use one pooled connection at a time. */
@Injectable()
export class PlanWatcher implements OnModuleDestroy {
  private readonly watches = new Map<string, Watch>();
  private readonly suspects = new Set<Watch>();
  private isChecking = false;
  private signalling: Subscription | undefined;

  constructor(
    private readonly database: Database,
    private readonly progress: PlanProgress,
    private readonly signals: PlanSignals,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Each later version of the plan's status. */
  changesSince(key: PlanKey, version: number): Observable<StatusSnapshot> {
    return new Observable((subscriber) => {
      this.signalling ??= this.followSignals();
      const watch: Watch = this.watches.get(key.id) ?? { key, versions: new Map() };
      this.watches.set(key.id, watch);
      watch.versions.set(subscriber, version);
      // It may have changed since that version was read.
      this.suspect([key.id]);
      return () => {
        watch.versions.delete(subscriber);
        if (watch.versions.size === 0) this.watches.delete(key.id);
      };
    });
  }

  onModuleDestroy(): void {
    this.signalling?.unsubscribe();
  }

  private followSignals(): Subscription {
    const polls = interval(POLL_INTERVAL_MS).pipe(map(() => 'all' as const));
    return merge(this.signals.listen(), polls).subscribe((ids) =>
      this.suspect(ids === 'all' ? this.watches.keys() : ids),
    );
  }

  private suspect(planIds: Iterable<string>): void {
    for (const id of planIds) {
      const watch = this.watches.get(id);
      if (watch) this.suspects.add(watch);
    }
    if (!this.isChecking) void this.checkSuspects();
  }

  private async checkSuspects(): Promise<void> {
    this.isChecking = true;
    while (this.suspects.size > 0) {
      const keys = [...this.suspects].map(({ key }) => key);
      this.suspects.clear();
      await this.publishChanges(keys).catch((err: unknown) =>
        this.logger.warn({ err }, 'Streams will catch up later'),
      );
    }
    this.isChecking = false;
  }

  private async publishChanges(keys: PlanKey[]): Promise<void> {
    for (const { id, status, revision } of await this.database.query(VERSIONS, [
      JSON.stringify(keys),
    ])) {
      const [watch, version] = [this.watches.get(id), revisionOf(status, revision)];
      if (!watch || [...watch.versions.values()].every((seen) => seen >= version)) continue;
      const snapshot = await this.progress.read(watch.key);
      for (const [subscriber, seen] of watch.versions) {
        if (seen >= snapshot.version) continue;
        watch.versions.set(subscriber, snapshot.version);
        subscriber.next(snapshot);
      }
    }
  }
}
