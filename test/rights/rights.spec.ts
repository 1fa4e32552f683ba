import { afterAll, describe } from 'vitest';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { companies } from './companies.ts';
import { payroll } from './payroll.ts';
import { team } from './team.ts';

// One service for all the tests, which stand in the files beside this one. Every route is tried in test/people/routes.ts.
const it = useService({ WEBHOOK_ALLOW_PRIVATE: 'true' });
afterAll(() => expectCleanAudit(it.world));

describe('rights by company', () => companies(it));
describe('a payroll', () => payroll(it));
describe('the team', () => team(it));
