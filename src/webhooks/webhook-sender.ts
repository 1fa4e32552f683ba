import { Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { statement } from '../database/statement.js';
import { EventLog } from '../events/event-log.js';
import { Event } from '../events/event.entity.js';
import { viewEvent } from '../events/event.view.js';
import { TaskRegistry } from '../jobs/task-registry.js';
import { Delivery } from './delivery.entity.js';
import { postEvent } from './post-event.js';
import { Webhook } from './webhook.entity.js';

const TASK = 'deliver_webhook';
const RETRY_FOR_MS = 3 * 24 * 60 * 60 * 1000;
// The engine waits e^n seconds after failure n, up to six hours, so these outlast three days.
const MAX_ATTEMPTS = 100;

interface DeliveryJob {
  tenantId: string;
  webhookId: string;
  eventId: string;
}

// Each webhook has a queue of its own, which runs one job at a time: a slow receiver occupies one
// worker, however many events are waiting for it.
const QUEUE_DELIVERIES = statement(`
  WITH deliveries AS (
    INSERT INTO webhook_deliveries (webhook_id, id, type)
    SELECT w.id, e.id, e.type FROM webhooks w, json_to_recordset($2) AS e (id uuid, type text)
    WHERE w.tenant_id = $1 AND (w.types IS NULL OR e.type = ANY (w.types))
    RETURNING webhook_id, id
  ), jobs AS (
    SELECT array_agg(ROW(
      '${TASK}', json_build_object('tenantId', $1, 'webhookId', webhook_id, 'eventId', id),
      'webhook:' || webhook_id, NULL, ${MAX_ATTEMPTS}, NULL, NULL, NULL
    )::graphile_worker.job_spec ORDER BY id) AS specs
    FROM deliveries HAVING count(*) > 0
  )
  SELECT count(*) FROM jobs, graphile_worker.add_jobs(specs)`);

/** Queues a delivery with each event, and makes it at least once. */
@Injectable()
export class WebhookSender {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    events: EventLog,
    tasks: TaskRegistry,
  ) {
    events.onRecord((tx, tenantId, recorded) => {
      tx.send(QUEUE_DELIVERIES, [tenantId, JSON.stringify(recorded, ['id', 'type'])]);
    });
    tasks.register({ name: TASK, lane: 'webhooks', run: (job: DeliveryJob) => this.deliver(job) });
  }

  private async deliver({ tenantId, webhookId, eventId: id }: DeliveryJob): Promise<void> {
    const [webhook, delivery, event] = await this.database.read((manager) =>
      Promise.all([
        manager.findOneBy(Webhook, { tenantId, id: webhookId }),
        manager.findOneBy(Delivery, { webhookId, id }),
        manager.findOneBy(Event, { id }),
      ]),
    );
    if (!webhook || !event || delivery?.status !== 'pending') return;

    const result = await postEvent(webhook, viewEvent(event), this.settings.webhookAllowPrivate);
    const isOutOfTime = Date.now() - delivery.createdAt.getTime() > RETRY_FOR_MS;
    const status = result.lastError === null ? 'delivered' : isOutOfTime ? 'failed' : 'pending';
    const attempt = {
      ...result,
      status,
      attempts: delivery.attempts + 1,
      lastAttemptAt: new Date(),
    } as const;
    await this.database.transaction((tx) =>
      tx.manager.update(Delivery, { webhookId, id }, attempt),
    );
    if (status === 'pending')
      throw new Error(`Webhook ${webhookId} will be retried: ${result.lastError}`);
  }
}
