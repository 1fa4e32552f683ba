import { afterAll, describe } from 'vitest';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { coverage } from './coverage.ts';
import { policy } from './policy.ts';
import { proposals } from './proposals.ts';
import { register } from './register.ts';

// One service for all the tests, which stand in the files beside this one.
const it = useService();
afterAll(() => expectCleanAudit(it.world));

describe('what an approval covers', () => coverage(it));
describe('the policy', () => policy(it));
describe('the register', () => register(it));
describe('proposals', () => proposals(it));
