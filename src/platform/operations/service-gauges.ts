import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics } from 'prom-client';
import { Database } from '../database/database.js';
import { statement } from '../database/statement.js';
import { isOnHold } from '../hold/hold.js';
import { TaskRegistry } from '../jobs/task-registry.js';
import { Metrics } from '../observability/metrics.js';

// By task, because a gateway that is no longer set may have left jobs that no worker is meant to take.
const BACKLOG = statement<{ jobs: number; seconds: number }>(`
  SELECT count(*)::int AS jobs, coalesce(extract(epoch FROM now() - min(run_at)), 0)::float8 AS seconds
  FROM graphile_worker.jobs
  WHERE task_identifier = ANY ($1) AND run_at <= now() AND locked_at IS NULL AND attempts < max_attempts`);

/** Gauges of the process, its pool and the job queue. */
@Injectable()
export class ServiceGauges {
  constructor(
    private readonly database: Database,
    private readonly tasks: TaskRegistry,
    metrics: Metrics,
  ) {
    const { pool } = database;
    collectDefaultMetrics({ register: metrics.registry });
    metrics.gauge('database_pool_connections', 'Open connections.', () => pool.totalCount);
    metrics.gauge('database_pool_idle', 'Open connections that are free.', () => pool.idleCount);
    metrics.gauge(
      'database_pool_waiting',
      'Work that waits for a connection.',
      () => database.waitingCount,
    );
    metrics.gauge('on_hold', '1 while nothing is paid or sent.', async () =>
      Number(await isOnHold(database)),
    );
    metrics.gauge('job_backlog', 'Jobs that are due and not started.', () => this.backlog('jobs'));
    metrics.gauge('job_backlog_age_seconds', 'How long the oldest has been due.', () =>
      this.backlog('seconds'),
    );
  }

  private async backlog(measure: 'jobs' | 'seconds'): Promise<number> {
    const [backlog] = await this.database.query(BACKLOG, [
      this.tasks.tasks.map(({ name }) => name),
    ]);
    return backlog?.[measure] ?? 0;
  }
}
