import { defineConfig } from 'vitest/config';
import { LongFilesFirst } from './test/support/sequencer.ts';

// These wait out real processes, or try many cases. With them, CI comes too near ten minutes.
const LONG_TESTS = [
  'test/bad-input.spec.ts',
  'test/chaos/short.spec.ts',
  'test/connections/exactly-once.spec.ts',
  'test/connections/inbox.spec.ts',
  'test/connections/sending.spec.ts',
  'test/failover.spec.ts',
  'test/operating.spec.ts',
  'test/payments/dispatch.spec.ts',
  'test/query-plans.spec.ts',
  'test/sandbox.spec.ts',
];
const leftOut = process.env.LONG_TESTS === 'off' ? LONG_TESTS : [];
if (leftOut.length > 0) console.log(`LONG_TESTS=off leaves out ${leftOut.join(', ')}`);

export default defineConfig({
  test: {
    exclude: leftOut,
    include: ['src/**/*.spec.ts', 'console/src/**/*.spec.ts', 'test/**/*.spec.ts'],
    globalSetup: 'test/support/global-setup.ts',
    server: { deps: { external: [/\/dist\//] } },
    // Most of the time goes in waiting for real servers, so this may exceed the number of cores.
    maxWorkers: 4,
    // Each file has a database and processes of its own, and loading the libraries again costs a second.
    isolate: false,

    sequence: { sequencer: LongFilesFirst },
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
