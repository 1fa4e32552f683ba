import { Injectable } from '@nestjs/common';
import type { Author } from '../history/actor.js';
import { Database } from '../platform/database/database.js';
import { newId } from '../platform/database/ids.js';
import { lockByName } from '../platform/database/named-lock.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, notFound } from '../platform/errors/refusal.js';
import { type Page, type PageQuery, pageOptions, toPage } from '../platform/http/paging.js';
import type { CreateWebhookDto } from './create-webhook.dto.js';
import { queueAgain } from './delivery-queue.js';
import { Delivery } from './delivery.entity.js';
import { newSecret, rotated } from './secrets.js';
import { Webhook } from './webhook.entity.js';
import {
  type DeliveryView,
  type NewWebhookView,
  type SecretView,
  viewDelivery,
  viewWebhook,
  type WebhookView,
} from './webhooks.views.js';

// Every event adds a delivery for each webhook to the transaction that moves the money.
const MAX_WEBHOOKS = 50;

const INSERT = statement(`
  INSERT INTO webhooks (tenant_id, id, url, types, secret, created_at, person_id) VALUES ($1, $2, $3, $4, $5, $6, $7)`);
const SET_SECRETS = statement(
  'UPDATE webhooks SET secret = $3, old_secrets = $4 WHERE tenant_id = $1 AND id = $2',
);

const DELETE = statement('DELETE FROM webhooks WHERE tenant_id = $1 AND id = $2 RETURNING id');

@Injectable()
export class WebhooksService {
  constructor(private readonly database: Database) {}

  async create(
    tx: Transaction,
    { tenantId, actor }: Author,
    { url, types }: CreateWebhookDto,
  ): Promise<NewWebhookView> {
    // Held until the commit, so that racing registrations each count those before them.
    lockByName(tx, `webhooks of ${tenantId}`);
    if ((await tx.find(Webhook, { where: { tenantId } })).length >= MAX_WEBHOOKS) {
      throw new Refusal(
        'too_many_webhooks',
        `A tenant may have ${MAX_WEBHOOKS}. Delete one first.`,
      );
    }
    const secret = newSecret();
    const webhook = {
      tenantId,
      id: newId(),
      url,
      types: types ?? null,
      secret,
      disabled: false,
      createdAt: new Date(),
    };
    tx.send(INSERT, [
      tenantId,
      webhook.id,
      url,
      webhook.types,
      secret,
      webhook.createdAt,
      actor.type === 'person' ? actor.id : null,
    ]);
    return { ...viewWebhook(webhook), secret };
  }

  /** Its waiting deliveries get no further turn. */
  async delete(tx: Transaction, tenantId: string, id: string): Promise<void> {
    if ((await tx.query(DELETE, [tenantId, id])).length === 0) throw notFound('webhook');
  }

  async rotate(tx: Transaction, tenantId: string, id: string): Promise<SecretView> {
    const [webhook] = await tx.find(Webhook, {
      where: { tenantId, id },
      lock: { mode: 'for_no_key_update' },
    });
    if (!webhook) throw notFound('webhook');
    const { secret, oldSecrets } = rotated(webhook, new Date());
    tx.send(SET_SECRETS, [tenantId, id, secret, JSON.stringify(oldSecrets)]);
    return { secret };
  }

  async resend(
    tx: Transaction,
    tenantId: string,
    webhookId: string,
    eventId: string,
  ): Promise<DeliveryView> {
    const [[webhook], [delivery]] = await Promise.all([
      tx.find(Webhook, { where: { tenantId, id: webhookId } }),
      tx.find(Delivery, { where: { webhookId, id: eventId } }),
    ]);
    if (!webhook || !delivery) throw notFound(webhook ? 'delivery' : 'webhook');
    if (webhook.disabled)
      throw new Refusal(
        'webhook_disabled',
        'Its receiver answered 410, so it gets nothing more. Read the event from the feed.',
      );
    queueAgain(tx, webhookId, eventId);
    return { ...viewDelivery(delivery, viewWebhook(webhook)), status: 'pending' };
  }

  async find(tenantId: string, id: string): Promise<WebhookView> {
    const [webhook] = await this.database.for(tenantId).find(Webhook, { where: { tenantId, id } });
    if (!webhook) throw notFound('webhook');
    return viewWebhook(webhook);
  }

  async list(tenantId: string, query: PageQuery): Promise<Page<WebhookView>> {
    const options = pageOptions(query, { tenantId });
    return toPage(await this.database.for(tenantId).find(Webhook, options), query, viewWebhook);
  }

  async deliveries(tenantId: string, id: string, query: PageQuery): Promise<Page<DeliveryView>> {
    const webhook = await this.find(tenantId, id);
    const options = pageOptions(query, { webhookId: id });
    return toPage(await this.database.for(tenantId).find(Delivery, options), query, (delivery) =>
      viewDelivery(delivery, webhook),
    );
  }
}
