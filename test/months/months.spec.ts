// A bank with true books tells its months in every way and order, and the product must end exact.
// For the long run: MONTHS=5000 MONTHS_OVER_HTTP=200 npm test -- test/months
import { expect, test } from 'vitest';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { InMemory } from './in-memory.ts';
import { serviceOf } from './over-http.ts';
import { playMonth } from './play-month.ts';

const FIRST_SEED = Number(process.env.FIRST_MONTH ?? 1);
const IN_MEMORY = Number(process.env.MONTHS ?? 300);
const OVER_HTTP = Number(process.env.MONTHS_OVER_HTTP ?? 12);

const it = useService({}, ['--role', 'api']);

/** Why each month that ended wrong did, by its seed. */
async function wrongMonths(count, newProduct) {
  const wrong = {};
  for (let seed = FIRST_SEED; seed < FIRST_SEED + count; seed++)
    await playMonth(seed, await newProduct()).catch((error) => (wrong[seed] = error.message));
  return wrong;
}

test(
  `${IN_MEMORY} months end exact on the pure code`,
  { timeout: 60_000 + IN_MEMORY * 500 },
  async () => {
    expect(await wrongMonths(IN_MEMORY, () => new InMemory())).toEqual({});
  },
);

test(
  `${OVER_HTTP} months end exact over HTTP`,
  { timeout: 60_000 + OVER_HTTP * 20_000 },
  async () => {
    expect(await wrongMonths(OVER_HTTP, () => serviceOf(it.api))).toEqual({});
    await expectCleanAudit(it.world);
  },
);
