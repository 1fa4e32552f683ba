import type { Transaction } from './transaction.js';

/**
 * Lets a higher folder take part in a lower one's transaction, so that both commit or neither does.
 * A handler puts any effect outside the database in `tx.afterCommit`.
 */
export class Hook<Facts extends unknown[], Result extends void | Promise<void> = Promise<void>> {
  private readonly handlers: ((tx: Transaction, ...facts: Facts) => Result)[] = [];

  on(handler: (tx: Transaction, ...facts: Facts) => Result): void {
    this.handlers.push(handler);
  }

  /** Waits for each handler in turn. */
  async run(tx: Transaction, ...facts: Facts): Promise<void> {
    for (const handler of this.handlers) await handler(tx, ...facts);
  }

  /** For handlers that only send statements, and so cost no round trip. */
  send(this: Hook<Facts, void>, tx: Transaction, ...facts: Facts): void {
    for (const handler of this.handlers) handler(tx, ...facts);
  }
}
