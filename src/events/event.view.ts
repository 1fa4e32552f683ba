import type { Type } from '@nestjs/common';
import { ApiProperty, ApiSchema, getSchemaPath } from '@nestjs/swagger';
import { TIME } from '../platform/http/operation.js';
import { EVENT_TYPES, type Event, type EventType } from './event.entity.js';

class Envelope {
  @ApiProperty() eventId!: string;
  @ApiProperty({ type: String, enum: EVENT_TYPES }) type!: EventType;
  @ApiProperty(TIME) createdAt!: Date;
}

/** An event of any type. */
export class EventView extends Envelope {
  @ApiProperty({ type: 'object', additionalProperties: true }) data!: object;
}

export function viewEvent({ id, type, createdAt, data }: Event): EventView {
  return { eventId: id, type, createdAt, data };
}

/** The schema of its `data` is given by name, since higher folders define most of them. */
function eventsWith(name: string, data: string, types: EventType[]): Type {
  @ApiSchema({ name })
  class Typed extends Envelope {
    @ApiProperty({ type: String, enum: types }) declare type: EventType;
    @ApiProperty({ allOf: [{ $ref: getSchemaPath(data) }] }) data!: object;
  }
  return Typed;
}

const startingWith = (subject: string): EventType[] =>
  EVENT_TYPES.filter((type) => type.startsWith(subject));

/** For OpenAPI, in which an event's `type` tells what its `data` is. */
export const EVENT_VIEWS = [
  eventsWith(
    'PlanEvent',
    'PlanEventData',
    startingWith('plan.').filter((type) => type !== 'plan.approved'),
  ),
  eventsWith('PlanApprovedEvent', 'PlanApprovedData', ['plan.approved']),
  eventsWith('PaymentEvent', 'PaymentView', startingWith('payment.')),
  eventsWith('StatementEvent', 'StatementView', startingWith('statement.')),
  eventsWith('ProposalEvent', 'ProposalView', startingWith('proposal.')),
  eventsWith('ConnectionEvent', 'OutageData', startingWith('connection.')),
];
