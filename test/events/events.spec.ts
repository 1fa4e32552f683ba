// Two instances serve all the tests, which stand in the files beside this one.
import { afterAll, beforeAll, describe } from 'vitest';
import { client } from '../support/client.ts';
import { newWorld } from '../support/fixture.ts';
import { startReceiver } from '../support/receiver.ts';
import { createPlan, transfer } from '../support/requests.ts';
import { openStream } from '../support/stream.ts';
import { feed } from './feed.ts';
import { forPrograms } from './for-programs.ts';
import { streams } from './stream.ts';
import {
  afterHanging,
  otherWorkers,
  startHanging,
  underStrain,
  whileHanging,
} from './webhook-strain.ts';
import { webhooks } from './webhooks.ts';

const it = { tenant: async (name?) => client(it.server.url, await it.world.apiKey(name)) };

beforeAll(async () => {
  const [world, bank] = await Promise.all([newWorld(), startReceiver()]);
  Object.assign(it, { world, bank });
  world.onClose(bank.close);
  const [server, second, apiKey] = await Promise.all([
    world.serve({ WEBHOOK_ALLOW_PRIVATE: 'true', BANK_URL: bank.url, BANK_TENANT: 'busy' }),
    // It holds the streams, and refuses private addresses.
    world.serve({ DATABASE_POOL_SIZE: '2' }, ['--role', 'api']),
    world.apiKey('acme'),
  ]);
  Object.assign(it, { server, api: client(server.url, apiKey) });
  it.second = { server: second, api: client(second.url, apiKey) };

  // Both wait out a real time limit, so they start first and are looked at last.
  it.idleStream = await openStream(it.second.api, await createPlan(it.api, [transfer('1')]));
  it.hanging = await startHanging(it);
});
afterAll(() => it.world?.close());

describe('while receivers hang', () => whileHanging(it));
describe.concurrent('webhooks', () => [webhooks, underStrain].forEach((tests) => tests(it)));
describe('the feed', () => feed(it));
describe('for programs', () => forPrograms(it));
describe('streams', () => streams(it));
describe('after receivers have hung', () => afterHanging(it));
describe('other workers', () => otherWorkers(it));
