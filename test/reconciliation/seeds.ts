import fc from 'fast-check';

// For a longer search, such as RECONCILIATION_SEED=7 RECONCILIATION_EFFORT=20.
const SEED = Number(process.env.RECONCILIATION_SEED ?? 0);
const EFFORT = Number(process.env.RECONCILIATION_EFFORT ?? 1);

export const LONG_ENOUGH = { timeout: EFFORT * 120_000 };

/** A failure is not shrunk, since each try takes a hundred requests. */
export const checkProperty = (property, { seed, runs }) =>
  fc.assert(property, { seed: seed + SEED, numRuns: runs * EFFORT, endOnFailure: true });
