import { findAsset } from '../../money/assets.js';
import { categoryPurpose } from '../../parties/bank-field-rules.js';
import { PayStep } from '../../plans/dto/pay-step.dto.js';
import { MAX_STEPS } from '../../plans/dto/step-amount.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { takeTurns } from '../../platform/threads/packed.js';
import { buildDto } from '../../platform/validation/read-dto.js';
import {
  type Complaint,
  type ImportFault,
  faultAt,
  refuseImport,
  settledByIgnoring,
} from '../faults.js';
import { ImportedOrderView, ImportedPlan } from '../import.view.js';
import type { Payer, PayerFinder } from '../payer-finder.js';
import { totalsOfSteps } from '../steps/totals.js';
import { type Order, type OrderedPayment, faultOf, faultOfBatch } from './read-order.js';

/** Where each of a step's fields stands in the file. */
const TAGS: Partial<Record<string, string>> = {
  asset: 'InstdAmt',
  amount: 'InstdAmt',
  fromAsset: 'DbtrAcct',
  name: 'Cdtr',
  IBAN: 'CdtrAcct',
  accountNumber: 'CdtrAcct',
  BIC: 'CdtrAgt',
  sortCode: 'ClrSysMmbId',
  routingNumber: 'ClrSysMmbId',
  remittance: 'RmtInf',
  creditorReference: 'Strd',
  reference: 'EndToEndId',
  purpose: 'Purp',
  chargeBearer: 'ChrgBr',
};
const OPTIONAL_TAGS = ['PstlAdr', 'Strd', 'Purp'];

/** Gives each batch as a valid plan, or refuses with every fault. */
export async function plansOf(
  { batches, faults }: Order,
  payers: PayerFinder,
): Promise<ImportedOrderView> {
  const plans: ImportedPlan[] = [];
  for (const { number, debtor, currency, payments, ...terms } of batches) {
    const complain = (tag: string, complaint: Complaint): number =>
      faults.push(faultOfBatch(number, tag, complaint));
    if (payments.length === 0 || payments.length > MAX_STEPS)
      complain('CdtTrfTxInf', {
        message: `is given ${payments.length} times, and a plan has 1 to ${MAX_STEPS} steps`,
      });
    const assets = [...new Set(payments.flatMap(({ step }) => findAsset(step.asset)?.code ?? []))];
    const found = await payers.byNumber(debtor, currency, assets);
    const payer = 'message' in found ? undefined : found;
    if ('message' in found) complain('DbtrAcct', found);
    if (terms.batchBooking && payer && payer.fromAssets.size > 0)
      complain(
        'BtchBookg',
        settledByIgnoring(
          'BtchBookg',
          'asks for one line, while each payment that the bank converts needs its own',
        ),
      );
    const cause = terms.categoryPurpose && categoryPurpose.faultIn(terms.categoryPurpose, {});
    if (cause) complain('CtgyPurp', settledByIgnoring('CtgyPurp', cause));
    const steps = payments.map((payment) => checkedStep(payment, payer, faults));
    if (payer) plans.push({ account: payer.account, ...terms, steps });
    await takeTurns();
  }
  const unused = faults.length === 0 && payers.faultInChoice;
  if (unused) faults.push(faultAt({}, unused));
  if (faults.length > 0) throw refuseImport(faults, {}, subjectOf);
  return { plans, totals: totalsOfSteps(plans.flatMap(({ steps }) => steps)) };
}

function checkedStep(
  { position, step: given }: OrderedPayment,
  payer: Payer | undefined,
  faults: ImportFault[],
): PayStep {
  const found: Fault[] = [];
  const step = buildDto(
    PayStep,
    { ...given, fromAsset: payer?.fromAssets.get(given.asset ?? '') },
    { path: '', faults: found },
  );
  for (const { path, message } of found) {
    const field = path.split('.').at(-1) ?? '';
    const tag = path.includes('address') ? 'PstlAdr' : (TAGS[field] ?? field);
    const cause = `(${field}) ${message}`;
    const isOptional =
      OPTIONAL_TAGS.includes(tag) && (tag !== 'Strd' || given.creditorReference !== undefined);
    faults.push({
      ...faultOf(position, tag, isOptional ? settledByIgnoring(tag, cause) : { message: cause }),
      path: field,
    });
  }
  return step;
}

function subjectOf({ row, column }: ImportFault): string {
  return row === null ? (column ?? 'The file') : `In payment ${row}, ${column}`;
}
