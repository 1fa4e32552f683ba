import { Client, type ClientConfig } from 'pg';

/**
 * An `error` that nobody hears ends the process. The pool stops listening as it hands a client out,
 * and TypeORM starts a moment later, so a session that is ended as it opens falls between the two.
 * Nothing is hidden by this listener: the client's next query fails.
 */
export class PooledClient extends Client {
  constructor(config?: ClientConfig) {
    super(config);
    this.on('error', () => undefined);
  }
}
