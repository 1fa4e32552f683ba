import { Grid, Group, Stack, Text } from '@mantine/core';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../../api/client';
import type { Actor, Payment, Plan } from '../../api/types';
import { hasWithheldPayees } from '../../api/withheld';
import { PlanPayees } from '../../beneficiaries/plan-payees';
import { FilesOfPlan } from '../../files/files-of-plan';
import { formatDay, formatTime } from '../../format/dates';
import { actorInWords } from '../../history/history-words';
import { SubjectHistory } from '../../history/subject-history';
import { PAYMENT_STATUSES } from '../../payments/payment-words';
import { useMe } from '../../session/session';
import { Facts } from '../../ui/facts';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Page, Section } from '../../ui/page';
import { Status } from '../../ui/status';
import { type Approvals, standingOf } from '../approval-standing';
import { countByStatus, planTitle, statusOfPlan, stepsInWords } from '../plan-words';
import { Payees } from './payees';
import { PlanActions } from './plan-actions';
import { Checks } from './plan-checks';
import { PlanSteps } from './plan-steps';
import { PlanTotals } from './plan-totals';
import { type PlanStatus, usePlanStatus } from './use-plan-status';
import { useReview } from './use-review';

const PARENT = <Link to="/plans">Plans</Link>;
// The stream tells of no approvals.
const APPROVALS_INTERVAL_MS = 10_000;

export function PlanPage(): ReactNode {
  const { planId } = useParams({ from: '/plans/$planId' });
  // A plan's terms never change.
  const plan = useApi(
    'get',
    '/api/plans/{planId}',
    { params: { path: { planId } } },
    { staleTime: 'static' },
  );
  const status = usePlanStatus(planId);
  if (plan.data && status.data)
    return <PlanView key={planId} plan={plan.data} status={status.data} />;
  return (
    <Page title="Plan" parent={PARENT}>
      <Loaded query={plan}>{() => <Loaded query={status}>{() => null}</Loaded>}</Loaded>
    </Page>
  );
}

function PlanView({ plan, status }: { plan: Plan; status: PlanStatus }): ReactNode {
  const { planId } = plan;
  const isDraft = status.status === 'draft';
  const review = useReview(plan, status);
  const approvals = useApi(
    'get',
    '/api/plans/{planId}/approvals',
    { params: { path: { planId } } },
    { refetchInterval: isDraft && APPROVALS_INTERVAL_MS },
  );
  const me = useMe();
  const standing = approvals.data && standingOf(approvals.data, me);
  return (
    <Page
      title={planTitle(plan)}
      parent={PARENT}
      badge={
        <span role="status">
          <Status {...statusOfPlan(status.status, countByStatus(status.payments ?? []))} />
        </span>
      }
      about={`${stepsInWords(plan.steps)} from ${plan.account}${isDraft ? '. No money has moved.' : ''}`}
      summary={isDraft && <Payees review={review} />}
      actions={<PlanActions review={review} standing={standing} />}
    >
      {hasWithheldPayees(plan) && (
        <Notice title="This is a payroll">
          Only its maker, approvers and people with the role payroll see who is paid.
        </Notice>
      )}
      <Grid gap={{ base: 24, md: 40 }}>
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Stack gap={24}>
            <Section title="Totals">
              <PlanTotals review={review} />
              {isDraft ? <Checks review={review} /> : <Progress payments={status.payments ?? []} />}
            </Section>
            {Boolean(status.payments?.length) && <FilesOfPlan planId={planId} />}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack gap={24}>
            {(isDraft || Boolean(approvals.data?.approvals.length)) && (
              <Section title="Approvals">
                <Loaded query={approvals}>
                  {(given) => <ApprovedBy approvals={given} isDraft={isDraft} />}
                </Loaded>
              </Section>
            )}
            {isDraft &&
              plan.steps.some(({ type }) => type === 'pay') &&
              !hasWithheldPayees(plan) && <PlanPayees plan={plan} />}
            <Section title="Details">
              <PlanFacts
                plan={plan}
                maker={approvals.data?.createdBy}
                owner={approvals.data?.ownedBy}
              />
            </Section>
            <SubjectHistory subject={planId} />
          </Stack>
        </Grid.Col>
      </Grid>
      <PlanSteps review={review} />
    </Page>
  );
}

/** How many payments stand where. */
function Progress({ payments }: { payments: Payment[] }): ReactNode {
  const counts = countByStatus(payments);
  return (
    <Group gap={6}>
      {Object.entries(PAYMENT_STATUSES).map(([status, { label, tone }]) => {
        const count = counts[status] ?? 0;
        return (
          count > 0 && <Status key={status} tone={tone} label={`${count} ${label.toLowerCase()}`} />
        );
      })}
    </Group>
  );
}

const LAPSES: Record<Approvals['lapsed'][number]['why'], string> = {
  amounts_changed: 'an amount is now over 2% from the one that they saw',
  new_warning: 'there is a grave warning that they have not seen',
  bank_accounts_changed: 'another bank account would pay than the one that they saw',
  approver_removed:
    'they have been removed, or have lost the role or this account, after giving it',
};

function ApprovedBy({ approvals, isDraft }: { approvals: Approvals; isDraft: boolean }): ReactNode {
  const { explanation } = standingOf(approvals, useMe());
  return (
    <>
      <Text size="sm">{isDraft ? explanation : 'These counted when it was executed.'}</Text>
      {approvals.approvals.map(({ actor, approvedAt }) => (
        <Text key={actor.id} size="sm">
          <Status tone="good" label="Approved" /> {actor.name}, {formatTime(approvedAt)}
        </Text>
      ))}
      {approvals.lapsed.map(({ actor, why }) => (
        <Text key={actor.id} size="sm">
          <Status tone="warning" label="Lapsed" /> The approval by {actor.name} no longer counts,
          since {LAPSES[why]}.
        </Text>
      ))}
    </>
  );
}

/** A plan's `creator` is whatever its maker wrote there, so it never stands for who that was. */
function PlanFacts({
  plan,
  maker,
  owner,
}: {
  plan: Plan;
  maker?: Actor;
  owner?: Actor | null;
}): ReactNode {
  const metadata = Object.entries(plan.metadata ?? {});
  return (
    <Facts
      of={{
        Account: (
          <Link to="/accounts/$name" params={{ name: plan.account }}>
            {plan.account}
          </Link>
        ),
        'Made by': maker && `${actorInWords(maker)}${owner ? `, which ${owner.name} owns` : ''}`,
        'Stated creator': maker && maker.name !== plan.creator && `${plan.creator} (not verified)`,
        'Pay on': plan.executionDate && formatDay(plan.executionDate),
        Category: plan.categoryPurpose === 'SALA' ? 'Salaries (SALA)' : plan.categoryPurpose,
        Payees: plan.confidential && 'Confidential',
        Statement: plan.batchBooking && 'One line for each batch',
        'Loan limit': plan.maxLTV !== undefined && `${plan.maxLTV} of the collateral`,
        Notes:
          metadata.length > 0 &&
          metadata.map(([name, value]) => (
            <div key={name}>
              {name}: {value}
            </div>
          )),
      }}
    />
  );
}
