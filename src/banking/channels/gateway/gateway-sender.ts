import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Tenant } from '../../../identity/tenant.entity.js';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { LONGEST_SLEEP_SECONDS } from '../../../platform/jobs/clock-watch.js';
import { TaskRegistry } from '../../../platform/jobs/task-registry.js';
import { LOGGER, type Logger } from '../../../platform/observability/logger.js';
import { IS_HELD } from '../../files/sending/outgoing-files.js';
import { type SendJob, scheduleSend, sendTaskOf } from '../../files/sending/send-job.js';
import type { WorkingFile } from '../../files/working-file.js';
import { Dispatcher } from '../dispatcher.js';
import { GatewayTransport } from './gateway-transport.js';

const FIRST_RETRY_SECONDS = 0.5;
const LONGEST_RETRY_SECONDS = 60;
const ATTEMPTS_BEFORE_ATTENTION = 4;
const LOOK_INTERVAL_MS = 1000;

// Files from before BANK_URL was set, from a process that does not have it, or let go after a hold.
const WITHOUT_JOB = statement<SendJob>(`
  SELECT tenant_id AS "tenantId", id AS "fileId" FROM bank_files f
  WHERE tenant_id = (SELECT id FROM tenants WHERE name = $1) AND connection IS NULL AND stopped_by IS NULL
    AND NOT ${IS_HELD}    AND NOT EXISTS (SELECT FROM graphile_worker.jobs WHERE key = f.id::text)
  ORDER BY id LIMIT 500`);

/** With BANK_URL, sends each of its tenant's files that has no connection, in a job of its own. */
@Injectable()
export class GatewaySender implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly settings: Settings,
    dispatcher: Dispatcher,
    tasks: TaskRegistry,
  ) {
    const { bank } = settings;
    if (!bank) return;
    const transport = new GatewayTransport(bank);
    tasks.register({
      name: sendTaskOf(bank.tenant),
      lane: 'gateway',
      async run(job: SendJob) {
        await dispatcher.send({
          ...job,
          transport,
          retryLater: (tx, working) => retryLater(tx, bank.tenant, working),
        });
      },
    });
    tasks.repeat(LOOK_INTERVAL_MS, () =>
      database.transaction(async (tx) => {
        for (const job of await tx.query(WITHOUT_JOB, [bank.tenant]))
          scheduleSend(tx, bank.tenant, job);
      }),
    );
  }

  /** Only a warning, as a first deployment starts before its tenant is made. */
  async onApplicationBootstrap(): Promise<void> {
    const name = this.settings.bank?.tenant;
    if (!name || (await this.database.find(Tenant, { where: { name } })).length > 0) return;
    this.logger.warn({ tenant: name }, 'BANK_TENANT names no tenant, so no file will be sent yet');
  }
}

function retryLater(tx: Transaction, tenantName: string, working: WorkingFile): void {
  const { tenantId, id: fileId, attempts, sendingUntil } = working.file;
  const job = { tenantId, fileId };
  const leasedMs = (sendingUntil?.getTime() ?? 0) - working.lockedAt.getTime();
  if (leasedMs > 0)
    return scheduleSend(tx, tenantName, job, Math.min(leasedMs / 1000, LONGEST_SLEEP_SECONDS));
  if (attempts >= ATTEMPTS_BEFORE_ATTENTION) working.flagOpenPayments('delivery_unconfirmed');
  const delaySeconds = Math.min(FIRST_RETRY_SECONDS * 2 ** (attempts - 1), LONGEST_RETRY_SECONDS);
  scheduleSend(tx, tenantName, job, delaySeconds);
}
