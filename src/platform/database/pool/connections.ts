import type { Client } from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import type { Settings } from '../../config/settings.js';
import { watchForSilence } from '../pg-wire.js';
import type { Statement } from '../statement.js';
import { AbandonedSessions } from './abandoned-sessions.js';
import { CONNECT_TIMEOUT_MS, QUERY_TIMEOUT_MS, setUpSession } from './connection-options.js';
import { type Demand, PoolShares, type Slot } from './pool-shares.js';

const DESCRIBE_SESSION = `
  SELECT pg_backend_pid() AS pid, current_setting('transaction_read_only')::bool AS "isReadOnly"`;

interface SessionFacts {
  pid: number;
  isReadOnly: boolean;
  openedAt: number;
}

export interface Lease {
  client: Client;
  manager: EntityManager;
  isLoan: boolean;
  giveBack(): Promise<void>;
}

/** Hands out the pool's connections, fairly, and only those that lead to the database of today. */
export class Connections {
  readonly shares: PoolShares;
  readonly sessionSetUp: Statement;
  private readonly abandoned: AbandonedSessions;
  private readonly facts = new WeakMap<Client, SessionFacts>();
  private distrustedBefore = -Infinity;

  constructor(
    private readonly dataSource: DataSource,
    private readonly settings: Settings,
  ) {
    this.shares = new PoolShares(settings.databasePoolSize);
    this.sessionSetUp = setUpSession(settings);
    this.abandoned = new AbandonedSessions(settings.databaseUrl);
  }

  /** One time limit covers both the queue and the connecting. */
  lease(demand: Demand): Promise<Lease> {
    return new Promise((resolve, reject) => {
      let isLate = false;
      const leaveQueue = this.shares.request(demand, (slot) => {
        this.connect(slot)
          .then((lease) => (isLate ? lease.giveBack() : resolve(lease)), reject)
          .finally(() => clearTimeout(timer))
          .catch(reject);
      });
      const timer = setTimeout(() => {
        isLate = true;
        leaveQueue();
        reject(new Error('None became free in time'));
      }, CONNECT_TIMEOUT_MS);
    });
  }

  /** After a failover, the connections that are open may all lead to the old server. */
  distrustOpenOnes(): void {
    this.distrustedBefore = performance.now();
  }

  private async connect(slot: Slot): Promise<Lease> {
    // We send BEGIN ourselves, and TypeORM locks rows only in a transaction that it knows of.
    const runner = Object.assign(this.dataSource.createQueryRunner(), {
      isTransactionActive: true,
    });
    const client = await runner.connect().then(
      (connected) => connected as Client,
      (error: unknown) => {
        slot.release();
        throw error;
      },
    );
    let facts = this.facts.get(client);
    if (facts && facts.openedAt < this.distrustedBefore) {
      void client.end();
      await runner.release();
      return this.connect(slot);
    }
    let wentSilent = false;
    const stopWatching = watchForSilence(client, QUERY_TIMEOUT_MS, () => {
      wentSilent = true;
      this.distrustOpenOnes();
    });
    const giveBack = async (): Promise<void> => {
      stopWatching();
      // One that was opened read-only would stay so after the database takes writes again.
      if (!facts || facts.isReadOnly) void client.end();
      await runner.release();
      if (wentSilent && facts) this.abandoned.keepUntilEnded(facts.pid, slot);
      else slot.release();
    };
    facts ??= await this.setUp(client).catch(async (error: unknown) => {
      await giveBack();
      throw error;
    });
    return { client, manager: runner.manager, isLoan: slot.isLoan, giveBack };
  }

  private async setUp(client: Client): Promise<SessionFacts> {
    const openedAt = performance.now();
    if (!this.settings.databasePoolerUrl) await client.query(this.sessionSetUp.text);
    const {
      rows: [row],
    } = await client.query<SessionFacts>(DESCRIBE_SESSION);
    if (!row) throw new Error('The session did not describe itself');
    const facts = { ...row, openedAt };
    this.facts.set(client, facts);
    return facts;
  }
}
