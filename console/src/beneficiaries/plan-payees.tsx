import { Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { bodyOf, useApi } from '../api/client';
import type { Plan, Schemas } from '../api/types';
import { accountNumberOf, counted, firstFewOf } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import type { Sending } from '../forms/use-action-form';
import { useMay } from '../session/session';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import { Status } from '../ui/status';
import { BENEFICIARY_STATUSES } from './beneficiary-words';

const MOST_LISTED = 10;

type Payee = Schemas['PayeeView'];

const isVerified = ({ status, sameName }: Payee): boolean => status === 'verified' && sameName;

/** How a draft's payees stand in the register. */
export function PlanPayees({ plan }: { plan: Plan }): ReactNode {
  const query = useApi('get', '/api/plans/{planId}/payees', {
    params: { path: { planId: plan.planId } },
  });
  const payees = query.data?.data ?? [];
  const unknown = payees.filter(({ status }) => status === null);
  const doubtful = payees.filter((payee) => payee.status !== null && !isVerified(payee));
  const payeeOf = ({ step }: Payee): Schemas['BeneficiaryDto'] =>
    (plan.steps[step] as Schemas['PayStep']).beneficiary;
  const newPayees = [...Map.groupBy(unknown.map(payeeOf), accountNumberOf).values()].flatMap(
    (same) => same.slice(0, 1),
  );
  const register = useMay('prepare') && unknown.length > 0 && (
    <RegisterPayees plan={plan} payees={newPayees} />
  );
  return (
    <Section title="Beneficiaries" actions={register}>
      <Loaded query={query}>
        {() => (
          <>
            <Text size="sm">
              {payees.filter(isVerified).length} of {counted(payees.length, 'payment')} to a
              verified name and account.
              {unknown.length > 0 &&
                ` ${counted(newPayees.length, 'account is', 'accounts are')} not in the register.`}
            </Text>
            {doubtful.slice(0, MOST_LISTED).map((payee) => (
              <Text key={payee.step} size="sm">
                <Status
                  {...(payee.status === 'verified'
                    ? { label: 'Verified under another name', tone: 'bad' }
                    : BENEFICIARY_STATUSES[payee.status ?? 'unverified'])}
                />{' '}
                <Link
                  to="/beneficiaries/$beneficiaryId"
                  params={{ beneficiaryId: payee.beneficiaryId ?? '' }}
                  className="inline-link"
                >
                  {payeeOf(payee).name}
                </Link>
                , step {payee.step + 1}
              </Text>
            ))}
            {doubtful.length > MOST_LISTED && (
              <Text size="sm">And {doubtful.length - MOST_LISTED} more.</Text>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function RegisterPayees({
  plan: { planId, confidential },
  payees,
}: {
  plan: Plan;
  payees: Schemas['BeneficiaryDto'][];
}): ReactNode {
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    const { added } = await bodyOf(
      write.POST('/api/plans/{planId}/payees', { params: { path: { planId } } }),
    );
    return `${counted(added, 'beneficiary is', 'beneficiaries are')} added. Another approver can now verify them.`;
  }
  const words = counted(payees.length, 'new payee');
  return (
    <ActionDialog
      name="register"
      label={`Register ${words}`}
      title={`Add ${words} to the register`}
      confirm="Add to the register"
      initial={{}}
      send={send}
    >
      {() => (
        <Text size="sm">
          {firstFewOf(
            payees.map((party) => `${party.name} (${accountNumberOf(party)})`),
            MOST_LISTED,
          )}
          . Each starts as not verified. The plan stays as it is.
          {confidential &&
            ' Everybody here can read the register, so they will see these names and accounts, though no salary.'}
        </Text>
      )}
    </ActionDialog>
  );
}
