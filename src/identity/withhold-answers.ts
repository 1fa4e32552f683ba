import type { FastifyInstance } from 'fastify';
import { Database } from '../platform/database/database.js';
import { seesAll } from '../rights/rights.js';
import { withhold } from '../rights/withhold.js';

/** After the interceptor and the filter, so that it sees replays and refusals too. It costs an API key nothing. */
export function withholdAnswers(server: FastifyInstance, database: Database): void {
  server.addHook('onSend', ({ caller }, reply, payload, done) => {
    if (!caller || seesAll(caller)) return done();
    const isText = typeof payload === 'string' || Buffer.isBuffer(payload);
    if (!isText || !String(reply.getHeader('content-type')).includes('json')) return done();
    withhold(database.for(caller.tenantId), caller, payload.toString()).then(
      (json) => done(null, json),
      done,
    );
  });
}
