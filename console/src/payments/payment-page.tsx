import { Grid } from '@mantine/core';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { useBankAccount } from '../api/lookups';
import type { Payment } from '../api/types';
import { PendingProposals } from '../approvals/second-person';
import { HeldFilesNotice } from '../files/held-files-notice';
import { useHeldFiles } from '../files/use-held-files';
import { formatMoney } from '../format/amounts';
import { formatDay } from '../format/dates';
import { accountNumberOf, addressInWords, bankAccountTitle } from '../format/text';
import { planTitle } from '../plans/plan-words';
import { STEP_REFERENCE } from '../plans/step-words';
import { useMay } from '../session/session';
import { Facts } from '../ui/facts';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { Status } from '../ui/status';
import { DOUBTS, adviceFor } from './doubts';
import { PaidAgain } from './paid-again';
import { PaymentActions } from './payment-actions';
import { PaymentStory } from './payment-story';
import {
  PAYMENT_STATUSES,
  SCHEMES,
  bankReason,
  mayBePaidAgain,
  whereabouts,
} from './payment-words';

const PARENT = <Link to="/payments">Payments</Link>;
const POLL_INTERVAL_MS = 5000;

export function PaymentPage(): ReactNode {
  const { paymentId } = useParams({ from: '/payments/$paymentId' });
  const query = useApi(
    'get',
    '/api/payments/{paymentId}',
    { params: { path: { paymentId } } },
    { refetchInterval: POLL_INTERVAL_MS },
  );
  const payment = query.data;
  const isUnderWay = payment?.status === 'queued' || payment?.status === 'submitted';
  const held = useHeldFiles(isUnderWay ? payment.planId : undefined);
  const isHeld = Boolean(held.data?.some(({ fileId }) => fileId === payment?.fileId));
  // What is said of it, and offered, would be wrong for a held file.
  const isKnown = payment !== undefined && (!isUnderWay || held.data !== undefined);
  return (
    <Page
      parent={PARENT}
      title={payment ? `${formatMoney(payment)} to ${payment.beneficiary.name}` : 'Payment'}
      badge={
        payment && (
          <>
            <Status {...PAYMENT_STATUSES[payment.status]} />
            {isHeld && <Status tone="warning" label="In a held file" />}
          </>
        )
      }
      about={isKnown && whereabouts(payment, isHeld)}
      actions={isKnown && <PaymentActions payment={payment} isHeld={isHeld} />}
    >
      <Loaded query={query}>
        {(loaded) => (
          <>
            {isUnderWay && <Loaded query={held}>{() => isHeld && <HeldFilesNotice />}</Loaded>}
            <Doubt payment={loaded} />
            <PendingProposals subject={paymentId} />
            {mayBePaidAgain(loaded) && <PaidAgain payment={loaded} />}
            <Grid gap={{ base: 24, md: 40 }}>
              <Grid.Col span={{ base: 12, md: 6 }}>
                <Section title="What happened">
                  <PaymentStory payment={loaded} />
                </Section>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 6 }}>
                <Section title="Details">
                  <PaymentFacts payment={loaded} />
                </Section>
              </Grid.Col>
            </Grid>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Doubt({ payment }: { payment: Payment }): ReactNode {
  const mayResolve = useMay('reconcile');
  if (!payment.attentionReason) return null;
  return (
    <Notice tone="warning" title={DOUBTS[payment.attentionReason].label}>
      {adviceFor(payment)} {!mayResolve && 'An accountant records the answer.'}
    </Notice>
  );
}

function PaymentFacts({ payment }: { payment: Payment }): ReactNode {
  const { beneficiary, planId, fileId, account } = payment;
  const payer = useBankAccount(payment.bankAccountId);
  return (
    <Facts
      of={{
        Beneficiary: beneficiary.name,
        'Their account': accountNumberOf(beneficiary),
        'Their bank': beneficiary.BIC,
        Address: addressInWords(beneficiary.address),
        Message: payment.remittance,
        'Creditor reference': payment.creditorReference,
        [STEP_REFERENCE]: payment.reference,
        Code: payment.code,
        'Pay on': formatDay(payment.executionDate),
        'From account': (
          <Link to="/accounts/$name" params={{ name: account }}>
            {account}
          </Link>
        ),
        'Paid by': payer && bankAccountTitle(payer),
        'Converted from': payment.debit && `About ${formatMoney(payment.debit)}`,
        'Sent as': SCHEMES[payment.scheme],
        "Bank's reason": bankReason(payment),
        Note: payment.note,
        Plan: (
          <Link to="/plans/$planId" params={{ planId }}>
            {planTitle({ planId, reference: payment.planReference })}
          </Link>
        ),
        'Bank file': (
          <Link to="/payments" search={{ fileId }}>
            All payments in its file
          </Link>
        ),
        'End-to-end id': payment.endToEndId,
        'Tracking id (UETR)': payment.uetr,
      }}
    />
  );
}
