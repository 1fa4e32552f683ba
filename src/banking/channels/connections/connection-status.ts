import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import {
  AFTER_EVERY_ID,
  type Page,
  type PageQuery,
  toPage,
  withinPageSize,
} from '../../../platform/http/paging.js';
import { Metrics } from '../../../platform/observability/metrics.js';
import { IS_UNSENT } from '../../files/sending/outgoing-files.js';
import type { ConnectionSettings } from './connection.entity.js';
import { type ConnectionView, MAX_UNREADABLE_SHOWN } from './connections.views.js';

const OF_IT = '(tenant_id, connection) = (c.tenant_id, c.name)';
const UNSENT = `bank_files WHERE ${OF_IT} AND ${IS_UNSENT}`;
const UNREADABLE = `inbox_files WHERE ${OF_IT} AND error IS NOT NULL`;

// A server that lets us in and lists its inbox may still refuse every file.
export const LAST_ERROR = `coalesce(c.last_error, (
  SELECT last_error FROM ${UNSENT} AND last_error IS NOT NULL
  ORDER BY id DESC LIMIT 1))`;

const STATUS = `c.name, last_polled_at AS "lastPolledAt", ${LAST_ERROR} AS "lastError",
  (SELECT count(*)::int FROM ${UNSENT}) AS "unsentFiles"`;

const PAGE = statement<ConnectionView & { id: string }>(
  withinPageSize(`
  SELECT id, ${STATUS}, (SELECT count(*)::int FROM ${UNREADABLE}) AS "unreadableCount",
    (SELECT coalesce(json_agg(shown), '[]') FROM (
      SELECT name, error FROM ${UNREADABLE} ORDER BY name LIMIT ${MAX_UNREADABLE_SHOWN}
    ) AS shown) AS unreadable
  FROM bank_connections c WHERE tenant_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3`),
);

interface OperatorsView extends Omit<ConnectionView, 'unreadable' | 'unreadableCount'> {
  tenant: string;
  settings: ConnectionSettings;
  bankAccountIds: string[];
}

const FOR_OPERATOR = statement<OperatorsView>(`
  SELECT t.name AS tenant, settings, ${STATUS},
    ARRAY(SELECT id::text FROM bank_accounts WHERE ${OF_IT} ORDER BY id) AS "bankAccountIds"
  FROM bank_connections c JOIN tenants t ON t.id = c.tenant_id
  WHERE t.name = coalesce($1, t.name) ORDER BY t.name, c.name`);

export interface ConnectionTotals {
  failing: number;
  pollOverdueSeconds: number;
  unreadable: number;
}

// A poll in the future means that the clock was set back, and that there has been none since.
const TOTALS = statement<ConnectionTotals>(`
  SELECT count(${LAST_ERROR})::int AS failing,
    greatest(0, max(abs(extract(epoch FROM now() - coalesce(last_polled_at, created_at)))
      - (settings ->> 'pollSeconds')::int))::float8 AS "pollOverdueSeconds",
    coalesce(sum((SELECT count(*) FROM ${UNREADABLE})), 0)::int AS unreadable
  FROM bank_connections c`);

export async function pageOfConnections(
  db: Queryable,
  tenantId: string,
  query: PageQuery,
): Promise<Page<ConnectionView>> {
  const rows = await db.query(PAGE, [tenantId, query.cursor ?? AFTER_EVERY_ID, query.limit + 1]);
  return toPage(
    rows,
    query,
    ({ name, lastPolledAt, lastError, unsentFiles, unreadableCount, unreadable }) => ({
      name,
      lastPolledAt,
      lastError,
      unsentFiles,
      unreadableCount,
      unreadable,
    }),
  );
}

/** With the settings, which no API key sees. */
export function listConnections(db: Queryable, tenantName?: string): Promise<OperatorsView[]> {
  return db.query(FOR_OPERATOR, [tenantName ?? null]);
}

/** Over all tenants. */
async function connectionTotal(db: Queryable, measure: keyof ConnectionTotals): Promise<number> {
  const [totals] = await db.query(TOTALS);
  return totals?.[measure] ?? 0;
}

/** Read from the database, so that any API instance shows them, even when every worker is down. */
@Injectable()
export class ConnectionGauges {
  constructor(database: Database, metrics: Metrics) {
    metrics.gauge('connections_failing', 'Connections to banks that show an error.', () =>
      connectionTotal(database, 'failing'),
    );
    metrics.gauge(
      'connection_poll_overdue_seconds',
      'How late the most overdue poll of an inbox is.',
      () => connectionTotal(database, 'pollOverdueSeconds'),
    );
    metrics.gauge('inbox_files_unreadable', "Files in banks' inboxes that were not applied.", () =>
      connectionTotal(database, 'unreadable'),
    );
  }
}

const FAILING = statement<{ tenantId: string; name: string }>(
  `SELECT tenant_id AS "tenantId", name FROM bank_connections c WHERE ${LAST_ERROR} IS NOT NULL`,
);

/** Of every tenant. */
export function failingConnections(db: Queryable): Promise<{ tenantId: string; name: string }[]> {
  return db.query(FAILING);
}
