import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { Metrics } from '../../../platform/observability/metrics.js';
import { connectionTotal } from './connection-status.js';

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
