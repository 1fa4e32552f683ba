// One service for all these tests, which stand in the files beside this one.
import { beforeAll, describe, expect, test } from 'vitest';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { disorder } from './disorder.ts';
import { doubts } from './doubts.ts';
import { earlierMessages } from './earlier-messages.ts';
import { eitherOrder } from './either-order.ts';
import { explaining } from './explaining.ts';
import { histories } from './histories.ts';
import { restatements } from './restatements.ts';
import { secondThoughts } from './second-thoughts.ts';
import { statements } from './statements.ts';
import { unmatched } from './unmatched.ts';

const it = useService({}, ['--role', 'api']);

describe.each([
  ['statements', statements],
  ['restatements, pages and numbers', restatements],
  ['doubts, and undoing', doubts],
  ['second thoughts', secondThoughts],
  ['messages in either order', eitherOrder],
  ['explaining lines', explaining],
  ['unmatched items', unmatched],
  ['random months', histories],
  ['an upgrade', earlierMessages],
  ['disorder across two instances', disorder],
])('%s', (_name, defineTests) => {
  // Some read lists of the whole tenant.
  beforeAll(async () => {
    it.api = await it.tenant();
  });
  defineTests(it);
});

test('the audit passes, and then names a tie that is lost', async () => {
  await expectCleanAudit(it.world);
  await it.world.sql("DELETE FROM ties WHERE kind = 'transfer'");
  await expect(expectCleanAudit(it.world)).rejects.toThrow(/to deeply equal/);
});
