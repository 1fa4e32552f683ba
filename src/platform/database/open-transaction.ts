import type {
  EntityManager,
  EntityTarget,
  FindManyOptions,
  FindOptionsWhere,
  ObjectLiteral,
} from 'typeorm';
import { fromDriver, isTimeout, unavailable, unwrapped } from './database-errors.js';
import {
  type WireItem,
  exchange,
  exchangeInPieces,
  fitsOneExchange,
  lengthOf,
  toParameter,
} from './pg-wire.js';
import { BE_BRIEF, BRIEF_LIMIT_MS, PLANNING } from './pool/connection-options.js';
import type { Connections, Lease } from './pool/connections.js';
import type { Demand } from './pool/pool-shares.js';
import type { SqlValue, Statement } from './statement.js';
import type { ExplainFailure, Transaction } from './transaction.js';

const BEGIN_WRITE = { name: 'begin', text: 'BEGIN ISOLATION LEVEL READ COMMITTED' };
const BEGIN_SNAPSHOT = {
  name: 'snapshot',
  text: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
};
const COMMIT = { name: 'commit', text: 'COMMIT' };
const ROLLBACK = { name: '', text: 'ROLLBACK' };

const SAVEPOINT = { name: '', text: 'SAVEPOINT rehearsal' };
const ROLLBACK_TO_SAVEPOINT = { name: '', text: 'ROLLBACK TO rehearsal' };
const SEND_AT_ONCE_LENGTH = 100_000;

export interface TransactionOptions extends Demand {
  isSnapshot: boolean;
  takesAnySchema?: true;
  /** It gives up after a short wait for a lock or a statement. */
  isBrief: boolean;
  /** Behind a pooler no session is ours, so nothing stays prepared or set. */
  isPooled: boolean;
}

/** A borrowed connection was kept for too long. Nothing was committed. */
class LoanOverdue extends Error {}

interface Call extends WireItem {
  explain?: ExplainFailure;
  waiter?: { resolve(rows: object[]): void; reject(error: Error): void };
}

/** A transaction as `Database` sees it. It takes a connection when it first needs an answer. */
export class OpenTransaction implements Transaction {
  private lease: Lease | undefined;
  private dueAt = Infinity;
  private unsent: Call[] = [];
  private inFlight: Promise<unknown> | undefined;
  private hasBegun = false;
  /** BEGIN has been answered, and no flush waits for that any more. */
  private isOpen = false;
  private hasEnded = false;
  private planning = PLANNING.free;
  private firstFailure: Error | undefined;
  private readonly commitCallbacks: (() => void)[] = [];

  constructor(
    private readonly connections: Connections,
    private readonly options: TransactionOptions,
  ) {}

  /** It failed under short time limits that its work did not ask for. */
  get wasTooSlowForLoan(): boolean {
    const { firstFailure: failure } = this;
    return this.dueAt < Infinity && (isTimeout(failure) || failure instanceof LoanOverdue);
  }

  query<Row>(
    sql: Statement<Row>,
    values: SqlValue[] = [],
    explain?: ExplainFailure,
  ): Promise<Row[]> {
    // After pending promises, so that other queries, or the commit, can travel with this one.
    void Promise.resolve().then(() =>
      process.nextTick(() => this.unsent.length > 0 && void this.flush()),
    );
    return new Promise((resolve, reject) =>
      this.enqueue(this.callOf(sql, values, explain, { resolve, reject } as Call['waiter']), sql),
    );
  }

  send(sql: Statement<unknown>, values: SqlValue[] = [], explain?: ExplainFailure): void {
    const call = this.callOf(sql, values, explain);
    this.enqueue(call, sql);
    // The server can work on a large write while we make the next.
    if (this.isOpen && lengthOf([call]) > SEND_AT_ONCE_LENGTH) void this.flush();
  }

  async catchUp(): Promise<void> {
    if (this.unsent.length > 0 || this.inFlight) await this.caughtUpLease();
  }

  find<Row extends ObjectLiteral>(
    entity: EntityTarget<Row>,
    options: FindManyOptions<Row>,
  ): Promise<Row[]> {
    return this.withManager((manager) => manager.find(entity, options));
  }

  async delete<Row extends ObjectLiteral>(
    entity: EntityTarget<Row>,
    where: FindOptionsWhere<Row>,
  ): Promise<void> {
    await this.withManager((manager) => manager.delete(entity, where));
  }

  async rehearse(work: () => Promise<unknown>): Promise<void> {
    const [planning, callbacks] = [this.planning, this.commitCallbacks.length];
    this.unsent.push(this.callOf(SAVEPOINT));
    await work();
    await this.catchUp();
    this.unsent.push(this.callOf(ROLLBACK_TO_SAVEPOINT));
    // The rollback also puts the planner's settings back.
    this.planning = planning;
    this.commitCallbacks.length = callbacks;
  }

  afterCommit(callback: () => void): void {
    this.commitCallbacks.push(callback);
  }

  async commit(): Promise<void> {
    this.hasEnded = true;
    const { isPooled, isSnapshot } = this.options;
    // Statements that go in one exchange are a transaction by themselves.
    const isWhole = !this.inFlight && !isPooled && !isSnapshot && fitsOneExchange(this.unsent);
    if (!isWhole) this.unsent.push(this.callOf(COMMIT));
    if (this.unsent.length > 0) await this.flush(isWhole);
    if (this.firstFailure) throw this.firstFailure;
    for (const callback of this.commitCallbacks) callback();
  }

  /** Returns the failure that doomed the transaction, if there was one. */
  async rollBack(): Promise<Error | undefined> {
    this.hasEnded = true;
    // What is unsent goes first, as its failure may be the real cause.
    await (this.unsent.length > 0 ? this.flush() : this.inFlight);
    // A connection that cannot roll back is broken, and the server rolls back for it.
    if (this.lease && this.hasBegun) await exchange(this.lease.client, [this.callOf(ROLLBACK)]);
    return this.firstFailure;
  }

  release(): Promise<void> | undefined {
    return this.lease?.giveBack();
  }

  private async withManager<Result>(
    work: (manager: EntityManager) => Promise<Result>,
  ): Promise<Result> {
    this.plan(PLANNING.byIndex);
    const { manager } = await this.caughtUpLease();
    this.requireNotEnded();
    return work(manager).catch((error: unknown) => {
      throw (this.firstFailure ??= unwrapped(error) as Error);
    });
  }

  private async caughtUpLease(): Promise<Lease> {
    this.requireNotEnded();
    await this.flush();
    if (this.firstFailure || !this.lease) throw this.firstFailure as Error;
    return this.lease;
  }

  private enqueue(call: Call, sql: Statement<unknown>): void {
    this.requireNotEnded();
    this.plan(sql.name ? PLANNING.onceByIndex : PLANNING.free);
    this.unsent.push(call);
  }

  private plan(wanted: Statement): void {
    if (wanted !== this.planning) this.unsent.push(this.callOf(wanted));
    this.planning = wanted;
  }

  private callOf(
    sql: Statement<unknown>,
    values: SqlValue[] = [],
    explain?: ExplainFailure,
    waiter?: Call['waiter'],
  ): Call {
    const name = this.options.isPooled ? '' : sql.name;
    const parameters = values.map(toParameter);
    return { name, text: sql.text, parameters, wantsRows: waiter !== undefined, explain, waiter };
  }

  /** Early flushes wait for the one before, so that nothing runs on its own after a failed BEGIN. */
  private flush(isWhole = false): Promise<unknown> {
    const calls = this.unsent.splice(0);
    if (this.isOpen) return (this.inFlight = Promise.all([this.inFlight, this.proceed(calls)]));
    const sent = this.inFlight?.then(() => this.proceed(calls)) ?? this.begin(calls, isWhole);
    const flushed: Promise<unknown> = sent.then(() => (this.isOpen = this.inFlight === flushed));
    return (this.inFlight = flushed);
  }

  private async begin(calls: Call[], isWhole: boolean): Promise<void> {
    const { isPooled, isSnapshot, isBrief } = this.options;
    try {
      this.lease = await this.connections.lease(this.options);
    } catch (cause) {
      // Wrapped, so that a refused login is not taken for a refused statement.
      this.firstFailure = unavailable(new Error('No connection', { cause }));
    }
    if (this.lease?.isLoan && !isBrief) this.dueAt = performance.now() + BRIEF_LIMIT_MS;
    this.hasBegun = !isWhole;
    const opening = [
      ...(isWhole ? [] : [isSnapshot ? BEGIN_SNAPSHOT : BEGIN_WRITE]),
      ...(isPooled ? [this.connections.sessionSetUp] : []),
      ...(this.lease?.isLoan || isBrief ? [BE_BRIEF] : []),
    ].map((sql) => this.callOf(sql));
    if (fitsOneExchange(calls)) return this.transmit([...opening, ...calls], exchange);
    await this.transmit(opening, exchange);
    return this.transmit(calls, exchangeInPieces);
  }

  private proceed(calls: Call[]): Promise<void> {
    if (!this.hasEnded && performance.now() > this.dueAt) this.firstFailure ??= new LoanOverdue();
    return this.transmit(calls, exchangeInPieces);
  }

  private async transmit(calls: Call[], via: typeof exchange): Promise<void> {
    const client = calls.length > 0 && !this.firstFailure && this.lease?.client;
    const { results, error } = client ? await via(client, calls) : { results: [] };
    if (error) {
      const cause = fromDriver(error);
      this.firstFailure ??= calls[results.length]?.explain?.(cause) ?? cause;
    }
    calls.forEach(({ waiter }, index) => {
      if (this.firstFailure) waiter?.reject(this.firstFailure);
      else waiter?.resolve(results[index] ?? []);
    });
  }

  /** By then the connection may belong to another request. */
  private requireNotEnded(): void {
    if (this.hasEnded) throw new Error('The transaction has ended');
  }
}
