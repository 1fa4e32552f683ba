import { Injectable } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { EventLog } from '../../../events/event-log.js';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { statement } from '../../../platform/database/statement.js';
import { TaskRegistry } from '../../../platform/jobs/task-registry.js';
import { LAST_ERROR } from './connection-status.js';

const OUTAGE_MINUTES = 15;

export class OutageData {
  @ApiProperty({ description: "The connection's." }) name!: string;
  @ApiProperty() lastError!: string;
}

// A start in the future comes from a clock that has been set back since.
const NOTE_STARTS_AND_ENDS = statement(`
  UPDATE bank_connections c SET failing_since = CASE WHEN ${LAST_ERROR} IS NOT NULL THEN now() END,
    is_outage_announced = is_outage_announced AND ${LAST_ERROR} IS NOT NULL
  WHERE (failing_since IS NULL) <> (${LAST_ERROR} IS NULL) OR failing_since > now()`);

const TAKE_LONG_OUTAGES = statement<OutageData & { tenantId: string }>(`
  UPDATE bank_connections c SET is_outage_announced = true
  WHERE NOT is_outage_announced AND failing_since <= now() - interval '${OUTAGE_MINUTES} minutes' AND ${LAST_ERROR} IS NOT NULL
  RETURNING tenant_id AS "tenantId", name, ${LAST_ERROR} AS "lastError"`);

/** Gives a connection one event for each outage that lasts. */
@Injectable()
export class OutageWatch {
  constructor(database: Database, events: EventLog, tasks: TaskRegistry, { leaseMs }: Settings) {
    tasks.register({
      name: 'watch_outages',
      lane: 'main',
      everySeconds: leaseMs / 1000,
      run: () =>
        database.transaction(async (tx) => {
          tx.send(NOTE_STARTS_AND_ENDS);
          for (const { tenantId, ...data } of await tx.query(TAKE_LONG_OUTAGES))
            events.record(tx, tenantId, [{ type: 'connection.failing', data }]);
        }),
    });
  }
}
