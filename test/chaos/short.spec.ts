import { expect, test } from 'vitest';
import { chaosAgainstService } from './against-service.ts';

test('money moves exactly once under one fault of each kind', { timeout: 400_000 }, async () => {
  const { breaches, crashes, faults, tally, bank } = await chaosAgainstService({
    seed: 7,
    plans: 300,
    faults: 6,
    freezesMs: [1500],
  });
  expect(crashes).toEqual([]);
  expect(Object.entries(breaches).filter(([, count]) => count !== 0)).toEqual([]);
  expect(
    Math.min(...Object.values(faults), tally.replays, tally.hangUps, bank.faults),
  ).toBeGreaterThan(0);
});
