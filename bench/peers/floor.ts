// The floor: bare Fastify and pg. It checks the plan against a schema and makes one insert.
import { createHash, randomUUID } from 'node:crypto';
import Fastify from 'fastify';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
await pool.query(`
  CREATE TABLE plans (id uuid PRIMARY KEY, status text, creator text, hash text, terms json, created_at timestamptz);
  CREATE INDEX ON plans (status); CREATE INDEX ON plans (creator)`);

const text = (pattern = '.') => ({ type: 'string', pattern, maxLength: 255 });
const step = {
  type: 'object',
  required: ['type', 'to', 'amount'],
  properties: {
    type: { enum: ['transfer', 'swap'] },
    to: text(),
    amount: text('^\\d+(\\.\\d+)?$'),
  },
};
const body = {
  type: 'object',
  required: ['creator', 'steps'],
  properties: {
    creator: text(),
    steps: { type: 'array', minItems: 1, maxItems: 1000, items: step },
  },
};

const app = Fastify();
app.get('/ready', () => 'ok');
app.post('/api/plans', { schema: { body } }, async ({ body: terms }, reply) => {
  const [planId, createdAt, json] = [randomUUID(), new Date(), JSON.stringify(terms)];
  const planHash = `0x${createHash('sha256').update(json).digest('hex')}`;
  const values = [planId, terms.creator, planHash, json, createdAt];
  await pool.query({
    name: 'insert',
    text: "INSERT INTO plans VALUES ($1, 'draft', $2, $3, $4, $5)",
    values,
  });
  reply.status(201);
  return { planId, planHash, status: 'draft', createdAt, ...terms };
});
await app.listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
