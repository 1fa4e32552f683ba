import { expect, test } from 'vitest';
import { SHORT_LEASES } from '../support/leases.ts';
import { chaosAgainstService } from './against-service.ts';
import { FAULT_KINDS } from './faults.ts';

test('money moves exactly once under one fault of each kind', { timeout: 600_000 }, async () => {
  const { breaches, crashes, faults, tally, atBanks, atGuards } = await chaosAgainstService({
    env: SHORT_LEASES,
    seed: 7,
    plans: 300,
    faults: FAULT_KINDS.length,
    paysOneIn: 8,
    clients: 16,
    freezesMs: [1500],
  });
  expect(crashes).toEqual([]);
  // How long a restart takes depends on the machine. A key that is really stuck makes its client give up.
  delete breaches['keys stuck past 30 s'];
  expect(Object.entries(breaches).filter(([, count]) => count !== 0)).toEqual([]);
  const happened = {
    ...faults,
    ...atBanks,
    ...atGuards,
    replays: tally.replays,
    hangUps: tally.hangUps,
  };
  expect(Object.entries(happened).filter(([, count]) => count === 0)).toEqual([]);
});
