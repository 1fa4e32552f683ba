import { Stack } from '@mantine/core';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { problemIn } from '../api/errors';
import type { Registered } from '../api/types';
import { accountNumberOf, addressInWords } from '../format/text';
import { SubjectHistory } from '../history/subject-history';
import { Facts } from '../ui/facts';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { Status } from '../ui/status';
import { BeneficiaryActions } from './beneficiary-actions';
import { BENEFICIARY_STATUSES } from './beneficiary-words';

const MEANINGS: Record<Registered['status'], string> = {
  unverified: 'Nobody has confirmed this account yet. An approver who did not add it can.',
  verified: 'This name and account have been confirmed, and count as known.',
  blocked: 'No plan can pay this account, under any name.',
};

export function BeneficiaryPage(): ReactNode {
  const { beneficiaryId } = useParams({ from: '/beneficiaries/$beneficiaryId' });
  const query = useApi('get', '/api/beneficiaries/{beneficiaryId}', {
    params: { path: { beneficiaryId } },
  });
  const isDeleted = problemIn(query.error)?.error === 'not_found';
  const entry = isDeleted ? undefined : query.data;
  return (
    <Page
      parent={<Link to="/beneficiaries">Beneficiaries</Link>}
      title={entry?.name ?? 'Beneficiary'}
      badge={entry && <Status {...BENEFICIARY_STATUSES[entry.status]} />}
      about={entry && MEANINGS[entry.status]}
      summary={entry && accountNumberOf(entry)}
      actions={entry && <BeneficiaryActions entry={entry} />}
    >
      <Stack gap={24} maw={760}>
        {isDeleted ? (
          <Notice>This is not in the register, or no longer.</Notice>
        ) : (
          <Loaded query={query}>{(loaded) => <Details entry={loaded} />}</Loaded>
        )}
        <SubjectHistory subject={beneficiaryId} />
      </Stack>
    </Page>
  );
}

function Details({ entry }: { entry: Registered }): ReactNode {
  const payments = (
    <Link to="/payments" search={{ q: entry.IBAN ?? entry.accountNumber }}>
      Payments to this account
    </Link>
  );
  return (
    <Section title="Details" actions={payments}>
      <Facts
        of={{
          'Their account': accountNumberOf(entry),
          'Their bank': entry.BIC,
          Address: addressInWords(entry.address),
          'Ledger code': entry.code,
          Note: entry.note,
        }}
      />
    </Section>
  );
}
