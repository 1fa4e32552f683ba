import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { SchemaWatch } from '../database/schema-watch.js';
import { statement } from '../database/statement.js';
import { LOGGER, type Logger } from '../observability/logger.js';
import { ClockWatch } from './clock-watch.js';
import { Engine } from './engine.js';
import { enqueue } from './enqueue.js';
import { TaskRegistry, JOB_LEASES } from './task-registry.js';

const RESTART_PAUSE_MS = 1000;
const TAKEOVER_INTERVAL_MS = 3000;
const CLOCK_CHECK_INTERVAL_MS = 5000;

// The engine would leave a dead worker's jobs locked for four hours. This frees all the jobs of
// that process's lane, so each task must be safe to run twice.
const UNLOCK_ABANDONED_JOBS = statement(`
  SELECT graphile_worker.force_unlock_workers(array_agg(DISTINCT locked_by))
  FROM graphile_worker.jobs
  WHERE locked_at < now() - make_interval(secs => $1) OR locked_by = ANY ($2)
  HAVING count(*) > 0`);

/** Runs the registered tasks on graphile-worker, and starts it afresh after any outage or failover. */
@Injectable()
export class JobRunner {
  private readonly stopping = new AbortController();
  private readonly running = new Set<Promise<void>>();
  /** Of this process's stopped engines, whose jobs need not wait for their time limit. */
  private readonly staleLockNames: string[] = [];

  constructor(
    private readonly registry: TaskRegistry,
    private readonly database: Database,
    private readonly schema: SchemaWatch,
    private readonly clock: ClockWatch,
    private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  start(): void {
    // Each loop waits on it once, and Node would take more than ten for a leak.
    setMaxListeners(Infinity, this.stopping.signal);
    this.track(this.repeat(RESTART_PAUSE_MS, () => this.runEngine()));
    this.track(this.repeat(TAKEOVER_INTERVAL_MS, () => this.unlockAbandonedJobs()));
    this.track(this.repeat(CLOCK_CHECK_INTERVAL_MS, () => this.clock.check()));
    for (const { pauseMs, run } of this.registry.checks) this.track(this.repeat(pauseMs, run));
    // Timers count elapsed time. A crontab would wait for a clock that was set back to catch up.
    for (const { name, everySeconds } of this.registry.tasks) {
      const queue = (): Promise<void> =>
        this.database.transaction((tx) => enqueue(tx, name, {}, { key: name }));
      if (everySeconds) this.track(this.repeat(1000 * everySeconds, queue));
    }
  }

  /** Takes no new job, and waits for those in progress. */
  async stop(): Promise<void> {
    this.stopping.abort();
    while (this.running.size > 0) await Promise.all(this.running);
  }

  private track(work: Promise<unknown>): void {
    const tracked: Promise<void> = work.then(() => void this.running.delete(tracked));
    this.running.add(tracked);
  }

  private async repeat(pauseMs: number, work: () => Promise<void>): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      if (!this.schema.signal.aborted)
        await work().catch((err: unknown) =>
          this.logger.warn({ err }, 'The job engine will retry'),
        );
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async runEngine(): Promise<void> {
    const engine = new Engine(this.registry.tasks, this.settings, this.logger);
    try {
      await engine.runUntil(AbortSignal.any([this.stopping.signal, this.schema.signal]));
    } finally {
      // The next engine does not wait for this one's slow jobs.
      this.track(engine.stop().then(() => this.staleLockNames.push(...engine.lockNames)));
    }
  }

  private async unlockAbandonedJobs(): Promise<void> {
    // One lease more lets a job that reached its limit record its outcome.
    const ageSeconds = ((JOB_LEASES + 1) * this.settings.leaseMs) / 1000;
    const stale = [...this.staleLockNames];
    const unlocked = await this.database.query(UNLOCK_ABANDONED_JOBS, [ageSeconds, stale]);
    this.staleLockNames.splice(0, stale.length);
    if (unlocked.length > 0) this.logger.warn('Took over the jobs of a worker that stopped');
  }
}
