import { Injectable } from '@nestjs/common';
import { Hook } from '../platform/database/hook.js';
import { newId } from '../platform/database/ids.js';
import { rowSet } from '../platform/database/row-set.js';
import { prepared } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import type { Event } from './event.entity.js';

export type NewEvent = Pick<Event, 'type' | 'data'>;

const EVENTS = rowSet<Pick<Event, 'id' | 'type' | 'data'>>(2, {
  id: ['uuid', ({ id }) => id],
  type: ['text', ({ type }) => type],
  data: ['json', ({ data }) => JSON.stringify(data)],
});

const INSERT = prepared(`
  INSERT INTO events (tenant_id, created_at, id, type, data)
  SELECT $1, statement_timestamp(), e.* FROM ${EVENTS.sql} AS e`);

/** Events commit with the change that they tell of. Writing one takes no lock. */
@Injectable()
export class EventLog {
  readonly recorded = new Hook<[tenantId: string, events: Pick<Event, 'id' | 'type'>[]], void>();

  record(tx: Transaction, tenantId: string, events: NewEvent[]): void {
    if (events.length === 0) return;
    const rows = events.map(({ type, data }) => ({ id: newId(), type, data }));
    tx.send(INSERT, [tenantId, ...EVENTS.values(rows)]);
    this.recorded.send(tx, tenantId, rows);
  }
}
