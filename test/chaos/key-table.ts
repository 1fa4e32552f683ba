import { sleep, until } from '../support/wait.ts';

const BYPASSES_IN_A_SPELL = 16;

const change = (breakIt, mendIt) => async (world) => {
  await until('the key table is broken', () => world.sql(breakIt));
  return () => until('the key table is mended', () => world.sql(mendIt));
};

/** Each breaks the table, and returns what mends it. */
const WAYS = {
  missing: change(
    'ALTER TABLE idempotency_keys RENAME TO away',
    'ALTER TABLE away RENAME TO idempotency_keys',
  ),
  locked: (world) => world.hold('LOCK TABLE idempotency_keys'),
  'refusing inserts': change(
    'ALTER TABLE idempotency_keys ADD CONSTRAINT never CHECK (false) NOT VALID',
    'ALTER TABLE idempotency_keys DROP CONSTRAINT never',
  ),
};

/** The times in which the key table was broken, by `performance.now()`. */
export class BrokenSpells {
  /** Writes that failed open in one of them. */
  bypasses = 0;
  private lastEnd = -Infinity;

  wasBrokenSince(time) {
    return this.lastEnd >= time;
  }

  async during(work) {
    this.lastEnd = Infinity;
    await work();
    this.lastEnd = performance.now();
  }
}

/** Breaks the table in each way in turn. Clients repeat their last requests as each spell begins and ends. */
export async function breakKeyTable(fleet, random) {
  const { world, spells } = fleet;
  const ways = Object.keys(WAYS);
  while (ways.length > 0) {
    const [way] = ways.splice(random.below(ways.length), 1);
    await spells.during(async () => {
      const mend = await WAYS[way](world);
      const enough = spells.bypasses + BYPASSES_IN_A_SPELL;
      fleet.repeatsAsked += 1;
      try {
        await sleep(1000 + random.below(1500));
        await until(`writes fail open with the table ${way}`, () => spells.bypasses >= enough);
      } finally {
        await mend();
      }
    });
    fleet.repeatsAsked += 1;
    await sleep(500);
  }
}
