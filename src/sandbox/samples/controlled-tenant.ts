import { SYSTEM_ACTOR } from '../../history/actor.js';
import { savePerson } from '../../identity/people/people.js';
import type { PersonRole } from '../../identity/people/roles.js';
import { provisionTenant } from '../../ledger/accounts/provision-tenant.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { HOLDING } from './sample-companies.js';
import { draft, openCompany } from './sample-group.js';
import { SUPPLIERS, euros } from './sample-plans.js';
import { SampleStaff } from './sample-staff.js';

// A tenant of its own, since a policy would make the sandbox's key wait for a second person too.
export const CONTROLLED_TENANT = 'controlled';
export const CONTROLLED_DOMAIN = 'controlled.example.com';

const PEOPLE: [name: string, roles: PersonRole[], groups: string[]][] = [
  ['preparer', ['preparer'], []],
  ['approver', ['approver'], []],
  ['cfo', ['approver'], ['cfo']],
  ['admin', ['accountant', 'admin'], []],
];

const POLICY = {
  rules: [
    { approvals: 1 },
    { over: { EUR: '50000' }, approvals: 2, group: 'cfo', verifiedOnly: true },
  ],
};

export async function addControlledTenant(tx: Transaction): Promise<void> {
  const author = { tenantId: await provisionTenant(tx, CONTROLLED_TENANT), actor: SYSTEM_ACTOR };
  for (const [name, roles, groups] of PEOPLE)
    await savePerson(tx, author, `${name}@${CONTROLLED_DOMAIN}`, { roles, groups });
}

/** A policy, a register, and something of each kind that waits for an approver. */
export async function addControlledSamples(staff: SampleStaff): Promise<void> {
  const { account } = HOLDING;
  const bankAccountId = await openCompany(staff, HOLDING);
  await staff.post('admin', 'policy', POLICY, 'PUT');

  const register = async (party: object): Promise<string> =>
    `beneficiaries/${(await staff.post<{ beneficiaryId: string }>('preparer', 'beneficiaries', party)).beneficiaryId}`;
  for (const party of [SUPPLIERS.logistics, SUPPLIERS.tooling])
    await staff.post('approver', `${await register(party)}/verify`, {
      note: 'Called back on the number in the contract',
    });
  await register(SUPPLIERS.packaging);
  const forged = await register({ ...SUPPLIERS.logistics, IBAN: 'DE30000000000000000205' });
  await staff.post('preparer', `${forged}/block`, {
    note: 'The letter with this account was forged',
  });

  const { planId, planHash } = await draft(staff, {
    account,
    reference: 'New machine',
    steps: [euros(SUPPLIERS.tooling, '180000.00', 'Order 6001')],
  });
  await staff.post('approver', `plans/${planId}/approve`, {
    planHash,
    note: 'Checked against the order',
  });
  await draft(staff, {
    account,
    reference: 'Suppliers, this week',
    steps: [
      euros(SUPPLIERS.logistics, '21760.00', 'Invoice 20502'),
      euros(SUPPLIERS.energy, '4206.15', 'Contract 88120'),
    ],
  });
  await draft(staff, {
    account,
    reference: 'Overdue freight',
    steps: [{ ...euros(SUPPLIERS.logistics, '3150.00', 'Invoice 20377'), priority: 'urgent' }],
  });
  await staff.post('admin', 'bank/rules', {
    bankAccountId,
    direction: 'debit',
    text: 'Card fee',
    account,
    maxAmount: '50',
  });
}
