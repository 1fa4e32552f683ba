// One service for all these tests, which stand in the files beside this one.
import { describe } from 'vitest';
import { useService } from '../support/fixture.ts';
import { bankAccounts } from './bank-accounts.ts';
import { cancelling } from './cancelling.ts';
import { finding } from './finding.ts';
import { schemeRules } from './scheme-rules.ts';

const it = useService({}, ['--role', 'api']);

describe('bank accounts', () => bankAccounts(it));
describe('cancelling', () => cancelling(it));
describe('finding payments', () => finding(it));
describe('the rules of schemes', () => schemeRules(it));
