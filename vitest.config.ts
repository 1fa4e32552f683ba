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
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
