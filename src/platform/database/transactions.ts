import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../errors/refusal.js';
import { forCaller, isConflict, isReadOnly } from './database-errors.js';
import { OpenTransaction, type TransactionOptions } from './open-transaction.js';
import type { Connections } from './pool/connections.js';
import type { Transaction } from './transaction.js';

const MAX_ATTEMPTS = 4;
const MAX_CONFLICT_PAUSE_MS = 20;
const DRAIN_POLL_MS = 10;

export type Work<Result> = (tx: Transaction) => Result | Promise<Result>;

/** Opens and ends every transaction, and decides which failures are worth another attempt. */
export class Transactions {
  isSchemaWrong = false;
  private underWay = 0;
  private isDraining = false;

  constructor(private readonly connections: Connections) {}

  /** Work is run again only when it certainly did not commit. */
  async run<Result>(given: TransactionOptions, work: Work<Result>): Promise<Result> {
    if (this.isSchemaWrong && !given.takesAnySchema) {
      const detail =
        'The database has been migrated to another release than this instance runs. Retry shortly.';
      throw new Refusal('unavailable', detail);
    }
    const options = { ...given };
    let hasMetReadOnly = false;
    for (let attempt = 1; ; attempt += 1) {
      const tx = new OpenTransaction(this.connections, options);
      try {
        return await this.attempt(tx, work);
      } catch (error) {
        if (tx.wasTooSlowForLoan) {
          options.mayBorrow = false;
        } else if (isReadOnly(error) && !options.isSnapshot && !hasMetReadOnly) {
          hasMetReadOnly = true;
          this.connections.distrustOpenOnes();
        } else if (isConflict(error) && attempt < MAX_ATTEMPTS) {
          await sleep(Math.random() * MAX_CONFLICT_PAUSE_MS * attempt);
        } else throw forCaller(error);
      }
    }
  }

  async drain(): Promise<void> {
    this.isDraining = true;
    while (this.underWay > 0) await sleep(DRAIN_POLL_MS);
  }

  private async attempt<Result>(tx: OpenTransaction, work: Work<Result>): Promise<Result> {
    if (this.isDraining)
      throw new Refusal('unavailable', 'The service is stopping. Retry shortly.');
    this.underWay += 1;
    try {
      const result = await work(tx);
      await tx.commit();
      return result;
    } catch (error) {
      const firstFailure = await tx.rollBack();
      throw firstFailure ?? error;
    } finally {
      await tx.release();
      this.underWay -= 1;
    }
  }
}
