// One service for all the tests, which stand in the files beside this one.
import { describe } from 'vitest';
import { useService } from '../support/fixture.ts';
import { approvals } from './approvals.ts';
import { historyOfChanges } from './history.ts';
import { routes } from './routes.ts';
import { signingIn } from './sign-in.ts';

const it = useService({ WEBHOOK_ALLOW_PRIVATE: 'true' }, ['--role', 'api']);

describe('history', () => historyOfChanges(it));
describe('approvals', () => approvals(it));
describe('routes', () => routes(it));
// Last, as it uses up this address's failed sign-ins.
describe('signing in', () => signingIn(it));
