import { Injectable } from '@nestjs/common';
import type { Pool } from 'pg';
import { DataSource, type EntityTarget, type FindManyOptions, type ObjectLiteral } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver.js';
import { Settings } from '../config/settings.js';
import type { TransactionOptions } from './open-transaction.js';
import { Connections } from './pool/connections.js';
import type { Queryable, SqlValue, Statement } from './statement.js';
import { Transactions, type Work } from './transactions.js';

/** The database, within one tenant's share of the pool. It turns an outage into a 503 refusal. */
export class DatabaseShare implements Queryable {
  constructor(
    protected readonly transactions: Transactions,
    protected readonly options: Omit<TransactionOptions, 'isSnapshot'>,
  ) {}

  /**
   * Commits the work, or rolls it back if it throws. It may be run again after a failure that
   * certainly committed nothing, such as a deadlock, so it must act only through its transaction.
   */
  transaction<Result>(work: Work<Result>): Promise<Result> {
    return this.transactions.run({ ...this.options, isSnapshot: false }, work);
  }

  /** For work that should give up rather than keep others waiting. */
  briefly(): DatabaseShare {
    return new DatabaseShare(this.transactions, { ...this.options, isBrief: true });
  }

  /** For reads that must agree with each other. PostgreSQL refuses any write here. */
  snapshot<Result>(work: Work<Result>): Promise<Result> {
    return this.transactions.run({ ...this.options, isSnapshot: true }, work);
  }

  /** One statement in a transaction of its own, in one round trip. */
  async query<Row>(sql: Statement<Row>, values?: SqlValue[]): Promise<Row[]> {
    // In an array, so that it is not awaited before the commit, which thus goes with it.
    const [rows] = await this.transaction((tx) => {
      const pending = tx.query(sql, values);
      pending.catch(() => undefined);
      return [pending] as const;
    });
    return rows;
  }

  find<Row extends ObjectLiteral>(
    entity: EntityTarget<Row>,
    options: FindManyOptions<Row>,
  ): Promise<Row[]> {
    return this.snapshot((tx) => tx.find(entity, options));
  }
}

/** Used as it is, for the service's own work. Work for a tenant goes through `for`. */
@Injectable()
export class Database extends DatabaseShare {
  readonly pool: Pool;
  private readonly connections: Connections;

  constructor(dataSource: DataSource, settings: Settings) {
    const connections = new Connections(dataSource, settings);
    const isPooled = settings.databasePoolerUrl !== undefined;
    super(new Transactions(connections), { isPooled, isBrief: false, mayBorrow: false });
    this.connections = connections;
    this.pool = (dataSource.driver as PostgresDriver).master as Pool;
  }

  get waitingCount(): number {
    return this.connections.shares.waitingCount;
  }

  /** However slow its work is, a tenant leaves half of the pool to the others. */
  for(tenantId: string): DatabaseShare {
    return new DatabaseShare(this.transactions, { ...this.options, tenantId, mayBorrow: true });
  }

  /** While this is set, all work is refused but that of `whateverTheSchema`. */
  refuseForSchema(isRefusing: boolean): void {
    this.transactions.isSchemaWrong = isRefusing;
  }

  whateverTheSchema(): DatabaseShare {
    return new DatabaseShare(this.transactions, { ...this.options, takesAnySchema: true });
  }

  /** Lets open transactions end, such as those of clients that hung up, and refuses new ones. */
  drain(): Promise<void> {
    return this.transactions.drain();
  }
}
