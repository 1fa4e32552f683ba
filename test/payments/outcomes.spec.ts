// One service for all these tests, which stand in the files beside this one.
import { describe } from 'vitest';
import { useService } from '../support/fixture.ts';
import { conversions } from './conversions.ts';
import { portal } from './portal.ts';
import { reports } from './reports.ts';

const it = useService();

describe('reports', () => reports(it));
describe('conversions', () => conversions(it));
// Last, since it ends by spoiling the books.
describe('a bank portal', () => portal(it));
