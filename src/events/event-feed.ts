import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Database } from '../platform/database/database.js';
import { prepared, statement } from '../platform/database/statement.js';
import { Refusal, invalidField } from '../platform/errors/refusal.js';
import { type Page, toPage, PageQuery } from '../platform/http/paging.js';
import { Field } from '../platform/validation/field.js';
import { oneOf, uuid } from '../platform/validation/rules.js';
import { Event, EVENT_TYPES, type EventType } from './event.entity.js';
import { type EventView, viewEvent } from './event.view.js';

export class FeedQuery extends PageQuery {
  @Field(uuid, { optional: true, description: 'The last `eventId` that you handled.' })
  after?: string;

  @Field(oneOf(EVENT_TYPES), { optional: true }) type?: EventType;
}

// More than the largest page, so that one batch fills a page of all types.
const PLACED_PER_BATCH = 2000;
const MAX_BATCHES_PER_REQUEST = 100;

const TAKE_READERS_TURN = statement('SELECT pg_advisory_xact_lock(2, hashtext($1))');

const PLACE_NEXT_BATCH = prepared<{ count: number }>(`
  WITH moved AS (UPDATE events SET position = placed.position
  FROM (
    SELECT id, row_number() OVER (ORDER BY serial) + (
      SELECT coalesce(max(position), 0) FROM events WHERE tenant_id = $1 AND position IS NOT NULL
    ) AS position
    FROM (SELECT id, serial FROM events WHERE tenant_id = $1 AND position IS NULL
          ORDER BY serial LIMIT ${PLACED_PER_BATCH}) AS unplaced
  ) AS placed
  WHERE events.id = placed.id RETURNING 1)
  SELECT count(*)::int FROM moved`);

/**
 * Writers commit in any order, so an order fixed at writing would let a reader pass an event that
 * commits later. Instead readers, one at a time, append the events that have committed to the feed.
 * A late one lands after all that were handed out, and no writer ever waits.
 */
@Injectable()
export class EventFeed {
  constructor(private readonly database: Database) {}

  async read(tenantId: string, query: FeedQuery): Promise<Page<EventView>> {
    const after = await this.positionOf(tenantId, query);
    const where = { tenantId, position: MoreThan(after), ...(query.type && { type: query.type }) };
    for (let batch = 0; batch < MAX_BATCHES_PER_REQUEST; batch += 1) {
      const isWhole = (await this.placeNextBatch(tenantId)) < PLACED_PER_BATCH;
      const events = await this.database
        .for(tenantId)
        .find(Event, { where, order: { position: 'ASC' }, take: query.limit + 1 });
      if (isWhole || events.length > query.limit) return toPage(events, query, viewEvent);
    }
    throw catchingUp();
  }

  /** An id that was learnt from a webhook may have no place in the feed yet. */
  private async positionOf(tenantId: string, { cursor, after }: FeedQuery): Promise<string> {
    const id = cursor ?? after;
    if (id === undefined) return '0';
    for (let batch = 0; batch < MAX_BATCHES_PER_REQUEST; batch += 1) {
      const [event] = await this.database.for(tenantId).find(Event, { where: { tenantId, id } });
      if (!event)
        throw invalidField(
          cursor ? 'cursor' : 'after',
          'must be the eventId of one of your events',
        );
      if (event.position !== null) return event.position;
      await this.placeNextBatch(tenantId);
    }
    throw catchingUp();
  }

  /** Gives how many events it placed. */
  private placeNextBatch(tenantId: string): Promise<number> {
    return this.database.for(tenantId).transaction(async (tx) => {
      tx.send(TAKE_READERS_TURN, [tenantId]);
      return (await tx.query(PLACE_NEXT_BATCH, [tenantId]))[0]?.count ?? 0;
    });
  }
}

function catchingUp(): Refusal {
  return new Refusal('unavailable', 'The feed is still catching up. Retry shortly.');
}
