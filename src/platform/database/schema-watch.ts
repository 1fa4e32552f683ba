import { Inject, Injectable, OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { LOGGER, type Logger } from '../observability/logger.js';
import { isRejection } from './database-errors.js';
import { Database } from './database.js';
import { schemaFault, statesOf } from './migrations.js';
import { statement } from './statement.js';

const INTERVAL_MS = 2000;
const APPLIED = statement<{ name: string }>('SELECT name FROM migrations');

/** Keeps a process away from a database whose schema is older or newer than the one that it was built for. */
@Injectable()
export class SchemaWatch implements OnApplicationBootstrap, OnModuleDestroy {
  private fitting = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private isChecking = false;

  constructor(
    private readonly database: Database,
    private readonly dataSource: DataSource,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Aborted while the schema does not fit. */
  get signal(): AbortSignal {
    return this.fitting.signal;
  }

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.check(), INTERVAL_MS).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private async check(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;
    // An outage says nothing of the schema. Any other failure means that the table is gone.
    const applied = await this.database
      .whateverTheSchema()
      .query(APPLIED)
      .catch((error: unknown) => (isRejection(error) ? [] : undefined));
    this.isChecking = false;
    if (!applied) return;

    const fault = schemaFault(statesOf(this.dataSource, applied));
    this.database.refuseForSchema(fault !== undefined);
    if (fault !== undefined && !this.signal.aborted) {
      this.logger.error(
        { cause: fault },
        'The schema has changed, so this process does no more work',
      );
      this.fitting.abort();
    } else if (fault === undefined && this.signal.aborted) {
      this.logger.info('The schema fits again');
      this.fitting = new AbortController();
    }
  }
}
