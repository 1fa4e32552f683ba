import { ApiProperty } from '@nestjs/swagger';
import { EVENT_TYPES, type EventType } from '../events/event.entity.js';
import type { Caller } from '../identity/caller.js';
import { NULLABLE_TEXT, NULLABLE_TIME, TIME } from '../platform/http/operation.js';
import { DELIVERY_STATUSES, type Delivery } from './delivery.entity.js';
import type { Webhook } from './webhook.entity.js';

export class WebhookView {
  @ApiProperty() webhookId!: string;
  @ApiProperty({ description: 'Only its origin, for a caller without the `admin` scope.' })
  url!: string;
  @ApiProperty({ type: [String], nullable: true, description: 'Null for every type.' }) types!:
    EventType[] | null;
  @ApiProperty({ description: 'Its receiver answered 410, so it gets nothing more.' })
  disabled!: boolean;
  @ApiProperty(TIME) createdAt!: Date;
}

export function viewWebhook({
  id,
  url,
  types,
  disabled,
  createdAt,
}: Omit<Webhook, 'busyUntil' | 'personId' | 'oldSecrets'>): WebhookView {
  return { webhookId: id, url, types, disabled, createdAt };
}

/** A receiver's path or query is often its password. */
export function asSeenBy({ scopes }: Caller, webhook: WebhookView): WebhookView {
  return scopes.includes('admin') ? webhook : { ...webhook, url: new URL(webhook.url).origin };
}

export class NewWebhookView extends WebhookView {
  @ApiProperty({ description: 'Verifies deliveries. It is shown only here.' }) secret!: string;
}

export class SecretView {
  @ApiProperty({ description: 'It is shown only here.' }) secret!: string;
}

export class DeletedWebhookView {
  @ApiProperty() webhookId!: string;
  @ApiProperty() deleted!: boolean;
}

export class DeliveryView {
  @ApiProperty() eventId!: string;
  @ApiProperty({ type: String, enum: EVENT_TYPES }) type!: EventType;
  @ApiProperty({ type: String, enum: DELIVERY_STATUSES }) status!: Delivery['status'];
  @ApiProperty() attempts!: number;
  @ApiProperty({ type: Number, nullable: true }) lastStatusCode!: number | null;
  @ApiProperty(NULLABLE_TEXT) lastError!: string | null;
  @ApiProperty(NULLABLE_TIME) lastAttemptAt!: Date | null;
  @ApiProperty(TIME) createdAt!: Date;
}

export function viewDelivery(delivery: Delivery, { disabled }: WebhookView): DeliveryView {
  const { id, type, status, attempts, lastStatusCode, lastError, lastAttemptAt, createdAt } =
    delivery;
  return {
    eventId: id,
    type,
    status: disabled && status === 'pending' ? 'failed' : status,
    attempts,
    lastStatusCode,
    lastError,
    lastAttemptAt,
    createdAt,
  };
}
