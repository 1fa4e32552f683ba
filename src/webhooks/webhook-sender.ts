import { setTimeout as sleep } from 'node:timers/promises';
import {
  Inject,
  Injectable,
  type OnApplicationShutdown,
  type OnModuleDestroy,
} from '@nestjs/common';
import { EventLog } from '../events/event-log.js';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import { ClockWatch } from '../platform/jobs/clock-watch.js';
import { TaskRegistry } from '../platform/jobs/task-registry.js';
import { LOGGER, type Logger } from '../platform/observability/logger.js';
import { Metrics } from '../platform/observability/metrics.js';
import {
  START_TURNS,
  type Turn,
  backlogAgeSeconds,
  dueDeliveries,
  endTurn,
  leaseTurns,
  queueDeliveries,
  shortenDeliveryWaits,
} from './delivery-queue.js';
import { eventsFor } from './events-for-webhook.js';
import { postEvent } from './post-event.js';
import { type Outcome, outcomeOf } from './retry-policy.js';

// Each is a socket and up to a hundred events in memory.
const MAX_TURNS = 1000;
// No delivery starts later than this in a turn, which bounds what a crash makes arrive twice.
const TURN_MS = 500;
// After a longer wait for the database, the lease might not cover a receiver's time to answer.
const LATEST_START_LEASES = 0.5;
const RECORD_PAUSE_MS = 1000;
const NOT_THEIRS = {
  statusCode: null,
  error: 'The person who made the webhook may not see this event',
};

/**
 * Makes each delivery at least once. A job only starts turns: each webhook that is due gets its
 * deliveries one after another, outside the job, so a receiver that hangs holds nothing but a socket.
 */
@Injectable()
export class WebhookSender implements OnModuleDestroy, OnApplicationShutdown {
  private readonly turns = new Set<Promise<void>>();
  private leasing: Promise<void> = Promise.resolve();
  private isLeasingQueued = false;
  private isStopping = false;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    events: EventLog,
    tasks: TaskRegistry,
    clock: ClockWatch,
    metrics: Metrics,
  ) {
    events.recorded.on(queueDeliveries);
    clock.checked.on((tx, wasSetBack) => shortenDeliveryWaits(tx, wasSetBack, settings));
    tasks.register({
      name: START_TURNS,
      lane: 'webhooks',
      everySeconds: 60,
      run: () => this.startTurns(),
    });
    metrics.gauge('webhook_backlog_age_seconds', 'How long the oldest delivery has been due.', () =>
      backlogAgeSeconds(database),
    );
  }

  onModuleDestroy(): void {
    this.isStopping = true;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.allSettled([this.leasing]);
    await Promise.all(this.turns);
  }

  /** One round of leasing serves every tenant, so a job has nothing to add to one that has yet to begin. */
  private async startTurns(): Promise<void> {
    if (this.isLeasingQueued) return;
    this.isLeasingQueued = true;
    await Promise.allSettled([this.leasing]);
    this.isLeasingQueued = false;
    this.leasing = this.lease();
    await this.leasing;
  }

  private async lease(): Promise<void> {
    const room = this.isStopping ? 0 : MAX_TURNS - this.turns.size;
    const askedAt = performance.now();
    for (const turn of await this.database.transaction((tx) =>
      leaseTurns(tx, room, this.settings),
    )) {
      const running: Promise<void> = this.take(turn, askedAt)
        .catch((err: unknown) =>
          this.logger.warn({ err, webhookId: turn.id }, 'Deliveries will be repeated'),
        )
        .finally(() => this.turns.delete(running));
      this.turns.add(running);
    }
  }

  private async take(turn: Turn, askedAt: number): Promise<void> {
    const database = this.database.for(turn.tenantId);
    const deliveries = await this.throughOutage(() => dueDeliveries(database, turn));
    const events = await this.throughOutage(() => eventsFor(database, turn, deliveries));
    const endsAt = Math.min(
      performance.now() + TURN_MS,
      askedAt + LATEST_START_LEASES * this.settings.leaseMs,
    );
    const outcomes: Outcome[] = [];
    for (const [index, delivery] of deliveries.entries()) {
      if (this.isStopping || performance.now() > endsAt) break;
      const event = events[index];
      const attempt = event ? await postEvent(turn, event, this.settings) : NOT_THEIRS;
      const outcome = outcomeOf(delivery, attempt, new Date());
      outcomes.push(event ? outcome : { ...outcome, status: 'failed' });
      if (outcome.isGone)
        this.logger.warn({ webhookId: turn.id }, 'A receiver answered 410, so its webhook is off');
      if (outcome.isGone || outcome.restSeconds > 0) break;
    }
    await this.throughOutage(() => database.transaction((tx) => endTurn(tx, turn, outcomes)));
  }

  /** Giving up would repeat what was delivered, and leave the webhook idle until its lease ran out. */
  private async throughOutage<Result>(work: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (this.isStopping || !(error instanceof Refusal)) throw error;
        await sleep(RECORD_PAUSE_MS);
      }
    }
  }
}
