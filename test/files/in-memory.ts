import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { validateXML } from 'xmllint-wasm';
import { batchesOf } from '../../dist/src/banking/files/file-xml.js';
import { draftFiles } from '../../dist/src/banking/files/drafting/draft-files.js';
import { writePain001 } from '../../dist/src/banking/formats/iso20022/writing/pain001.js';
import { pay } from '../../dist/src/execution/steps/pay.js';
import { toBankId } from '../../dist/src/payments/bank-ids.js';
import { CreatePlanDto } from '../../dist/src/plans/dto/create-plan.dto.js';
import { readDto } from '../../dist/src/platform/validation/read-dto.js';
import { PUBLIC_DATA, requirePublicData } from '../support/public-data.ts';
import { plan } from '../support/requests.ts';

/** Takes a plan from validation to its files by the service's own code, with endless funds and no database. */
export async function filesOf(holders, steps, more = {}, madeByPut = false) {
  const terms = readDto(CreatePlanDto, plan(steps, more));
  const bankAccounts = Object.entries(holders).map(([asset, holder]) => {
    return { id: randomUUID(), asset, holder, accounts: ['main'], madeByPut, connection: null };
  });
  const run = { account: 'main', bankAccounts, book: { move() {} }, effects: [], payouts: [] };
  for (const step of terms.steps) run.effects.push(pay(run, step));
  const createdAt = new Date('2027-01-04T09:00:00Z');
  const drafts = draftFiles(randomUUID(), {
    planId: randomUUID(),
    terms,
    createdAt,
    payouts: run.payouts,
  });
  return Promise.all(
    drafts.map(async ({ file, payments }) => ({
      payments,
      xml: await writePain001({
        ...file,
        messageId: toBankId(file.id),
        batches: batchesOf(payments, bankAccounts),
      }),
    })),
  );
}

/** Skips the rest of the test where the schema is not to be had. */
export async function expectIsoSchema(context, files) {
  requirePublicData(context);
  const schema = readFileSync(`${PUBLIC_DATA}/iso20022/xsd/pain.001.001.09.xsd`, 'utf8');
  const xml = files.map((contents, index) => ({ fileName: `${index}.xml`, contents }));
  expect((await validateXML({ xml, schema, maxMemoryPages: 2048 })).errors).toEqual([]);
}
