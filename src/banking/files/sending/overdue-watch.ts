import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { statement } from '../../../platform/database/statement.js';
import { TaskRegistry } from '../../../platform/jobs/task-registry.js';
import { Metrics } from '../../../platform/observability/metrics.js';
import { FileWriter } from '../file-writer.js';
import { lockFile } from '../lock-files.js';
import { IS_UNSENT } from './outgoing-files.js';
import type { ConnectionKey, SendJob } from './send-job.js';

// Long enough for a cross-border payment over a holiday weekend.
const OVERDUE_AFTER = '5 days';
const UNCONFIRMED_AFTER = '15 minutes';
const FILES_PER_RUN = 1000;

const OVERDUE_FILES = statement<SendJob>(`
  SELECT DISTINCT p.tenant_id AS "tenantId", p.file_id AS "fileId"
  FROM payments p JOIN bank_files f ON (f.tenant_id, f.id) = (p.tenant_id, p.file_id)
  WHERE p.status IN ('submitted', 'accepted') AND p.attention IS NULL
    AND greatest(f.submitted_at, f.execution_date) < now() - interval '${OVERDUE_AFTER}'
  LIMIT ${FILES_PER_RUN}`);

const UNCONFIRMED_FILES = statement<SendJob>(`
  SELECT tenant_id AS "tenantId", id AS "fileId" FROM bank_files f
  WHERE ${IS_UNSENT} AND submitted_at <= now() - interval '${UNCONFIRMED_AFTER}'
    AND ($1::uuid IS NULL OR (tenant_id, connection) = ($1, $2))
    AND EXISTS (SELECT FROM payments p WHERE p.plan_id = f.plan_id AND p.file_id = f.id
                AND p.status = 'submitted' AND p.attention IS NULL)
  LIMIT ${FILES_PER_RUN}`);

const COUNT_FLAGGED = statement<{ count: number }>(
  'SELECT count(*)::int FROM payments WHERE attention IS NOT NULL',
);

/** A bank's silence moves no money, but it must not go unnoticed. */
@Injectable()
export class OverdueWatch {
  constructor(
    private readonly database: Database,
    private readonly writer: FileWriter,
    tasks: TaskRegistry,
    metrics: Metrics,
  ) {
    tasks.register({
      name: 'flag_overdue_payments',
      lane: 'main',
      everySeconds: 600,
      run: async (_payload, timeLimit) =>
        this.flag(await database.query(OVERDUE_FILES), 'no_outcome', timeLimit),
    });
    tasks.register({
      name: 'flag_unconfirmed_files',
      lane: 'main',
      everySeconds: 60,
      run: (_payload, timeLimit) => this.flagUnconfirmed(timeLimit),
    });
    metrics.gauge(
      'payments_needing_attention',
      'Payments that an operator should look at.',
      async () => {
        const [row] = await database.query(COUNT_FLAGGED);
        return row?.count ?? 0;
      },
    );
  }

  /** The payments of files that one connection, or any, has not got confirmed in time. */
  async flagUnconfirmed(timeLimit: AbortSignal, connection?: ConnectionKey): Promise<void> {
    const only = [connection?.tenantId ?? null, connection?.name ?? null];
    await this.flag(
      await this.database.query(UNCONFIRMED_FILES, only),
      'delivery_unconfirmed',
      timeLimit,
    );
  }

  private async flag(
    files: SendJob[],
    reason: 'no_outcome' | 'delivery_unconfirmed',
    timeLimit: AbortSignal,
  ): Promise<void> {
    for (const { tenantId, fileId } of files) {
      if (timeLimit.aborted) return;
      await this.database.for(tenantId).transaction(async (tx) => {
        const working = await lockFile(tx, tenantId, fileId);
        // It may have been confirmed since it was found.
        if (reason === 'delivery_unconfirmed' && working.file.stoppedBy !== null) return;
        working.flagOpenPayments(reason);
        await this.writer.save(tx, tenantId, [working]);
      });
    }
  }
}
