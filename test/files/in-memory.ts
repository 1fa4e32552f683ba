import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { validateXML } from 'xmllint-wasm';
import { batchesOf } from '../../dist/src/banking/files/file-xml.js';
import { draftFiles } from '../../dist/src/banking/files/drafting/draft-files.js';
import { writePain001 } from '../../dist/src/banking/formats/iso20022/writing/pain001.js';
import { pay } from '../../dist/src/execution/steps/pay.js';
import { toBankId } from '../../dist/src/payments/bank-ids.js';
import { CreatePlanDto } from '../../dist/src/plans/dto/create-plan.dto.js';
import { readDto } from '../../dist/src/platform/validation/read-dto.js';
import { PUBLIC_DATA } from '../support/public-data.ts';
import { plan } from '../support/requests.ts';
import { faultsInShape } from './pain001-shape.ts';

function draftsOf(holders, steps, more) {
  const terms = readDto(CreatePlanDto, plan(steps, more));
  const bankAccounts = Object.entries(holders).map(([asset, holder]) => {
    return {
      id: randomUUID(),
      asset,
      holder,
      accounts: ['main'],
      connection: null,
      timeZone: 'UTC',
    };
  });
  const run = {
    account: 'main',
    bankAccounts,
    book: { move() {} },
    register: { at() {} },
    effects: [],
    payouts: [],
  };
  for (const step of terms.steps) run.effects.push(pay(run, step));
  const createdAt = new Date('2027-01-04T09:00:00Z');
  const drafts = draftFiles(randomUUID(), {
    planId: randomUUID(),
    terms,
    createdAt,
    now: createdAt,
    payouts: run.payouts,
  });
  return { drafts, bankAccounts };
}

const xmlOf = (file, payments, bankAccounts) =>
  writePain001({
    ...file,
    messageId: toBankId(file.id),
    batches: batchesOf(payments, bankAccounts),
  });

/** Takes a plan from validation to its files by the service's own code, with endless funds and no database. */
export async function filesOf(holders, steps, more = {}) {
  const { drafts, bankAccounts } = draftsOf(holders, steps, more);
  return Promise.all(
    drafts.map(async ({ file, payments }) => ({
      payments,
      xml: await xmlOf(file, payments, bankAccounts),
    })),
  );
}

/** The XML of one file for all of a plan's batches, such as an earlier version may have left queued. */
export function sharedFileOf(holders, steps, batchNames) {
  const { drafts, bankAccounts } = draftsOf(holders, steps, {});
  const [{ file }] = drafts;
  const payments = drafts
    .flatMap((draft, index) =>
      draft.payments.map((payment) => ({ ...payment, fileId: file.id, batch: batchNames[index] })),
    )
    .sort((one, other) => one.step - other.step);
  return xmlOf(file, payments, bankAccounts);
}

/** Checks our own table of the format, and ISO's schema too where that is to be had. */
export async function expectValidFiles(files) {
  expect(files.flatMap(faultsInShape)).toEqual([]);
  if (!existsSync(PUBLIC_DATA)) return;
  const schema = readFileSync(`${PUBLIC_DATA}/iso20022/xsd/pain.001.001.09.xsd`, 'utf8');
  const xml = files.map((contents, index) => ({ fileName: `${index}.xml`, contents }));
  expect((await validateXML({ xml, schema, maxMemoryPages: 2048 })).errors).toEqual([]);
}
