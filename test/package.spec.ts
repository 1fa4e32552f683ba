import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from './support/processes.ts';

const manifestOf = (folder) => JSON.parse(readFileSync(`${ROOT}${folder}package.json`, 'utf8'));

// An installed package has no lock file, and Fastify refuses a LogController from another copy.
test('an install gets one copy of Fastify', () => {
  const [{ dependencies }, adapter] = ['', 'node_modules/@nestjs/platform-fastify/'].map(
    manifestOf,
  );
  expect(dependencies['@nestjs/platform-fastify']).toBe(adapter.version);
  expect(dependencies.fastify).toBe(adapter.dependencies.fastify);
});
