import { SHORT_LEASES } from '../support/leases.ts';
import { chaosAgainstService } from './against-service.ts';
import { GUARDS } from './guards.ts';

/** A small run with one guard off, and only the fault that it guards against. */
export const chaosWithoutGuard = (guard, seed) =>
  chaosAgainstService({
    env: SHORT_LEASES,
    seed,
    without: guard,
    kinds: [GUARDS[guard].fault],
    plans: 100,
    faults: 1,
    paysOneIn: 8,
    clients: 16,
    freezesMs: [],
  });
