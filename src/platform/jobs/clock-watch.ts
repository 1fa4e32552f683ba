import { Inject, Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { Hook } from '../database/hook.js';
import { statement } from '../database/statement.js';
import { LOGGER, type Logger } from '../observability/logger.js';

/** Work that is further off wakes this often to queue itself again, so that there is always a recent job to judge the clock by. */
export const LONGEST_SLEEP_SECONDS = 20;

/** In SQL. Later than any time that has come, allowing for transactions that commit meanwhile. */
export const AFTER_NOW = "(statement_timestamp() + interval '5 seconds')";

const UNLOCK = statement(`
  SELECT graphile_worker.force_unlock_workers(array_agg(DISTINCT locked_by))
  FROM graphile_worker.jobs WHERE locked_at > ${AFTER_NOW} HAVING count(*) > 0`);

// The engine retries a failed job within about six hours.
const RUN_NOW = statement(`
  SELECT FROM graphile_worker.reschedule_jobs(
    ARRAY(SELECT id FROM graphile_worker.jobs
          WHERE updated_at > ${AFTER_NOW} OR run_at > now() + interval '7 hours'), run_at => now())`);

/**
 * Leases and schedules are stored as times, so a clock that is set back would make them all wait.
 * A job that was queued or taken in the future shows that this has happened, also after a restart.
 */
@Injectable()
export class ClockWatch {
  /** Handlers bring their waits forward: all if the clock was set back, and otherwise any that is longer than they ever set. */
  readonly checked = new Hook<[wasSetBack: boolean], void>();

  constructor(
    private readonly database: Database,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  async check(): Promise<void> {
    const wasSetBack = await this.database.transaction(async (tx) => {
      const jobs = await Promise.all([tx.query(UNLOCK), tx.query(RUN_NOW)]);
      const isAnyAhead = jobs.flat().length > 0;
      this.checked.send(tx, isAnyAhead);
      return isAnyAhead;
    });
    if (wasSetBack)
      this.logger.warn("The database's clock was set back, so waiting work starts now");
  }
}
