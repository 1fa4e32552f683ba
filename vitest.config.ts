import { defineConfig } from 'vitest/config';
import { LongFilesFirst } from './test/support/sequencer.ts';

export default defineConfig({
  test: {
    include: ['src/**/*.spec.ts', 'console/src/**/*.spec.ts', 'test/**/*.spec.ts'],
    globalSetup: 'test/support/global-setup.ts',
    server: { deps: { external: [/\/dist\//] } },
    // Most of the time goes in waiting for real servers, so this may exceed the number of cores.
    maxWorkers: 3,
    // Each file has a database and processes of its own, and loading the libraries again costs a second.
    isolate: false,

    sequence: { sequencer: LongFilesFirst },
    // A page fills in piece by piece, so what it shows is polled for, never read once.
    expect: { poll: { timeout: 30_000 } },
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
