import { Controller, Delete, Get, Post } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { recordHistory } from '../history/history-log.js';
import { NeedsKeyRecord } from '../idempotency/failing-open.js';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Prepared } from '../platform/http/before-transaction.js';
import { Operation } from '../platform/http/operation.js';
import { type Page, PageQuery } from '../platform/http/paging.js';
import { EmptyBody, PathParameter, Reply, ValidQuery } from '../platform/http/parameters.js';
import { Tx } from '../platform/writes/write.js';
import { CheckedWebhook } from './checked-webhook.js';
import { CreateWebhookDto } from './create-webhook.dto.js';
import { WebhooksService } from './webhooks.service.js';
import {
  asSeenBy,
  DeletedWebhookView,
  DeliveryView,
  NewWebhookView,
  SecretView,
  WebhookView,
} from './webhooks.views.js';

const WebhookId = (): ParameterDecorator => PathParameter('webhookId', 'webhook');

@ApiTags('Events')
@Controller('api/webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: WebhooksService) {}

  @Post()
  @NeedsKeyRecord()
  @ApiBody({ type: CreateWebhookDto })
  @Operation({
    summary: 'Register a webhook',
    status: 201,
    answer: NewWebhookView,
    errors: ['too_many_webhooks'],
  })
  async create(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @Prepared(CheckedWebhook) body: CreateWebhookDto,
    @Reply() reply: FastifyReply,
  ): Promise<NewWebhookView> {
    const webhook = await this.webhooks.create(tx, caller, body);
    // A receiver's path or query is often its password.
    const detail = { origin: new URL(body.url).origin, types: body.types };
    recordHistory(tx, caller, { action: 'webhook.created', subject: webhook.webhookId, detail });
    reply.header('location', `/api/webhooks/${webhook.webhookId}`);
    return webhook;
  }

  @Get()
  @Operation({ summary: 'List webhooks', answer: [WebhookView] })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<WebhookView>> {
    const page = await this.webhooks.list(caller.tenantId, query);
    return { ...page, data: page.data.map((webhook) => asSeenBy(caller, webhook)) };
  }

  @Get(':webhookId')
  @Operation({ summary: 'Read a webhook', answer: WebhookView })
  async read(@CurrentCaller() caller: Caller, @WebhookId() id: string): Promise<WebhookView> {
    return asSeenBy(caller, await this.webhooks.find(caller.tenantId, id));
  }

  @Delete(':webhookId')
  @Operation({ summary: 'Delete a webhook', answer: DeletedWebhookView })
  async delete(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @WebhookId() webhookId: string,
    @EmptyBody() _body: object,
  ): Promise<DeletedWebhookView> {
    await this.webhooks.delete(tx, caller.tenantId, webhookId);
    recordHistory(tx, caller, { action: 'webhook.deleted', subject: webhookId });
    return { webhookId, deleted: true };
  }

  @Post(':webhookId/rotate')
  @NeedsKeyRecord()
  @Operation({
    summary: 'Give a webhook a new secret',
    description: 'The old one signs too, for 24 hours.',
    answer: SecretView,
  })
  rotate(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @WebhookId() webhookId: string,
    @EmptyBody() _body: object,
  ): Promise<SecretView> {
    recordHistory(tx, caller, { action: 'webhook.rotated', subject: webhookId });
    return this.webhooks.rotate(tx, caller.tenantId, webhookId);
  }

  @Post(':webhookId/deliveries/:eventId/resend')
  @Operation({
    summary: 'Send a delivery again',
    description: 'It has the same `webhook-id`.',
    status: 202,
    answer: DeliveryView,
    errors: ['webhook_disabled'],
  })
  resend(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @WebhookId() webhookId: string,
    @PathParameter('eventId', 'delivery') eventId: string,
    @EmptyBody() _body: object,
  ): Promise<DeliveryView> {
    recordHistory(tx, caller, {
      action: 'webhook.resent',
      subject: webhookId,
      detail: { eventId },
    });
    return this.webhooks.resend(tx, caller.tenantId, webhookId, eventId);
  }

  @Get(':webhookId/deliveries')
  @Operation({ summary: "List a webhook's deliveries", answer: [DeliveryView] })
  deliveries(
    @CurrentCaller() { tenantId }: Caller,
    @WebhookId() id: string,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<DeliveryView>> {
    return this.webhooks.deliveries(tenantId, id, query);
  }
}
