import { ApiProperty } from '@nestjs/swagger';
import { TIME } from '../platform/http/operation.js';
import { EVENT_TYPES, type EventType, type Event } from './event.entity.js';

export class EventView {
  @ApiProperty() eventId!: string;
  @ApiProperty({ type: String, enum: EVENT_TYPES }) type!: EventType;
  @ApiProperty(TIME) createdAt!: Date;

  @ApiProperty({
    type: 'object',
    additionalProperties: true,
    description: "The plan's `planId` and `status`, or the whole payment.",
  })
  data!: object;
}

export function viewEvent({ id, type, createdAt, data }: Event): EventView {
  return { eventId: id, type, createdAt, data };
}
