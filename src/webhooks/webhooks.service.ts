import { randomBytes } from 'node:crypto';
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
import { Delivery } from './delivery.entity.js';
import { Webhook } from './webhook.entity.js';
import {
  type DeliveryView,
  type NewWebhookView,
  type WebhookView,
  viewDelivery,
  viewWebhook,
} from './webhooks.views.js';

// Every event adds a delivery for each webhook to the transaction that moves the money.
const MAX_WEBHOOKS = 50;

const INSERT = statement(`
  INSERT INTO webhooks (tenant_id, id, url, types, secret, created_at, person_id) VALUES ($1, $2, $3, $4, $5, $6, $7)`);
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
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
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
