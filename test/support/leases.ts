/** For a test that waits for a lease to run out, or for a silent server to be given up on. */
export const SHORT_LEASES = { LEASE_SECONDS: '3' };

/** For a test in which none may run out, however busy the machine is. */
export const LONG_LEASES = { LEASE_SECONDS: '120' };
