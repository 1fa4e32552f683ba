import type { ExecutionView } from '../../execution/execution.views.js';
import type { PaymentView } from '../../payments/payments.views.js';
import type { PlanView } from '../../plans/plan.view.js';
import { addDays } from '../../platform/days.js';
import { SimulatedBank } from '../simulated-bank.js';
import { addOutlook, addPastWeeks } from './sample-cash.js';
import { type Company, HOLDING, SALES, TRADING } from './sample-companies.js';
import {
  DOLLAR_INVOICE,
  GROUP_LOAN,
  LAST_SUPPLIER_RUN,
  MISTYPED_RENT,
  NEXT_SUPPLIER_RUN,
  PAYROLL,
  type SamplePlan,
  US_VENDORS,
} from './sample-plans.js';
import type { SampleStaff } from './sample-staff.js';
import {
  capitalReference,
  CARD_FEE,
  debitOf,
  holdingEntries,
  unassignedStatement,
  unmatchedReport,
} from './sample-statements.js';

// Well past the days ahead at which its connection would send it.
const DAYS_UNTIL_VENDORS_ARE_PAID = 14;

interface SampleSetting {
  staff: SampleStaff;
  /** The day on which the sandbox was made, as YYYY-MM-DD. */
  today: string;
  connect: (bankAccountId: string) => Promise<void>;
}

/** Three companies in the middle of their month. `main` and `treasury` are left as they are. */
export async function addSampleGroup({ staff, today, connect }: SampleSetting): Promise<void> {
  const ids = new Map<Company, string>();
  for (const company of [HOLDING, TRADING, SALES])
    ids.set(company, await openCompany(staff, company));
  const idOf = (company: Company): string => ids.get(company) ?? '';
  const holding = await addPastWeeks(staff, HOLDING, idOf(HOLDING), today);
  const trading = await addPastWeeks(staff, TRADING, idOf(TRADING), today);
  await addPastWeeks(staff, SALES, idOf(SALES), today);
  await staff.post('accountant', 'bank/rules', {
    bankAccountId: idOf(TRADING),
    code: '6850',
    direction: 'debit',
    text: CARD_FEE.text,
    account: TRADING.account,
  });
  await connect(idOf(SALES));

  const salaries = await payByPortal(staff, PAYROLL);
  await staff.post(
    'accountant',
    'bank/messages',
    trading.statement(today, [...salaries.map(debitOf), CARD_FEE]),
  );

  const invoices = await payByPortal(staff, LAST_SUPPLIER_RUN);
  await staff.post(
    'accountant',
    'bank/messages',
    holding.statement(today, holdingEntries(invoices)),
  );

  await execute(staff, {
    ...US_VENDORS,
    executionDate: addDays(today, DAYS_UNTIL_VENDORS_ARE_PAID),
  });

  const { planId } = await draft(staff, MISTYPED_RENT);
  await staff.post('approver', `plans/${planId}/abort`, { reason: 'The rent is 12,500.00' });
  await draft(staff, GROUP_LOAN);
  await draft(staff, DOLLAR_INVOICE);
  await draft(staff, NEXT_SUPPLIER_RUN);
  await staff.post('accountant', 'bank/messages', unmatchedReport());
  await staff.post('accountant', 'bank/messages', unassignedStatement(today));
  await addOutlook(staff, idOf, today);
}

export async function openCompany(staff: SampleStaff, company: Company): Promise<string> {
  const { account, asset, capital: amount, bank } = company;
  await staff.post('admin', 'accounts', { name: account });
  await staff.post('admin', `accounts/${account}/deposits`, {
    asset,
    amount,
    reference: capitalReference(company),
  });
  const added = await staff.post<{ bankAccountId: string }>('admin', 'bank-accounts', {
    ...bank,
    asset,
    accounts: [account],
  });
  return added.bankAccountId;
}

export function draft(staff: SampleStaff, plan: SamplePlan): Promise<PlanView> {
  return staff.post('preparer', 'plans', { creator: staff.addressOf('preparer'), ...plan });
}

async function execute(staff: SampleStaff, plan: SamplePlan): Promise<PaymentView[]> {
  const { planId, planHash } = await draft(staff, plan);
  await staff.post('approver', `plans/${planId}/approve`, { planHash });
  return (await staff.post<ExecutionView>('approver', `plans/${planId}/execute`)).payments;
}

/** By hand, so that all of it has happened before the first request comes in. */
async function payByPortal(staff: SampleStaff, plan: SamplePlan): Promise<PaymentView[]> {
  const payments = await execute(staff, plan);
  const { xml } = await staff.post<{ xml: string }>(
    'approver',
    `bank/files/${payments[0]?.fileId}/release`,
  );
  // A bank of its own, which sends no statement: the samples bring theirs.
  const bank = Object.assign(new SimulatedBank(), { onBooked: () => Promise.resolve() });
  await staff.post('accountant', 'bank/messages', await bank.take(Buffer.from(xml)));
  return payments;
}
