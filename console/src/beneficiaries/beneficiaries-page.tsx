import { Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { Registered } from '../api/types';
import { accountNumberOf } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import { Fields, TextField } from '../forms/fields';
import { AddressFields, BLANK_PARTY, NumberFields, partyFieldAt, readParty } from '../forms/party';
import type { Sending } from '../forms/use-action-form';
import { actorInWords } from '../history/history-words';
import { useMay } from '../session/session';
import { ChoiceFilter, Filters, TextFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { Status, statusChoices } from '../ui/status';
import { choiceIn, useSearch } from '../ui/use-search';
import { BENEFICIARY_STATUSES } from './beneficiary-words';

const COLUMNS: Column<Registered>[] = [
  {
    header: 'Beneficiary',
    cell: (entry) => (
      <>
        <Link
          className="row-link"
          to="/beneficiaries/$beneficiaryId"
          params={{ beneficiaryId: entry.beneficiaryId }}
        >
          {entry.name}
        </Link>
        <Detail>{accountNumberOf(entry)}</Detail>
      </>
    ),
  },
  { header: 'Added by', wideOnly: true, cell: ({ createdBy }) => actorInWords(createdBy) },
  {
    header: 'Status',
    kind: 'amount',
    cell: ({ status }) => <Status {...BENEFICIARY_STATUSES[status]} />,
  },
];

export function BeneficiariesPage(): ReactNode {
  const [{ q, status, cursor }] = useSearch();
  const query = {
    q: q?.trim() || undefined,
    status: choiceIn(BENEFICIARY_STATUSES, status),
    cursor,
  };
  const entries = useApi(
    'get',
    '/api/beneficiaries',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page
      title="Beneficiaries"
      about="The accounts that have been confirmed, and those that must never be paid."
      actions={useMay('prepare') && <AddBeneficiary />}
    >
      <Filters names={['q', 'status']}>
        <TextFilter name="q" label="Name, account or code" />
        <ChoiceFilter
          name="status"
          label="Status"
          all="Any status"
          choices={statusChoices(BENEFICIARY_STATUSES)}
        />
      </Filters>
      <PagedTable
        label="Beneficiaries"
        query={entries}
        columns={COLUMNS}
        keyOf={({ beneficiaryId }) => beneficiaryId}
        empty={
          q || status
            ? 'No beneficiary fits these filters.'
            : "No beneficiaries yet. A preparer adds them here, or all of a draft's at once on its page."
        }
      />
    </Page>
  );
}

const BLANK = { ...BLANK_PARTY, code: '' };

function AddBeneficiary(): ReactNode {
  async function send(values: typeof BLANK, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/beneficiaries', { body: { ...readParty(values), code: values.code } });
    return 'The beneficiary is added. Another approver can now verify it.';
  }
  return (
    <ActionDialog
      name="new"
      label="Add beneficiary"
      title="Add a beneficiary"
      confirm="Add"
      button={{ variant: 'filled' }}
      size="lg"
      initial={BLANK}
      blame={{ beneficiary_exists: 'IBAN' }}
      fieldAt={partyFieldAt}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            Its name and account can never be changed. A new account is a new entry, which is
            verified anew.
          </Text>
          <Fields>
            <TextField form={form} path="name" label="Name" data-autofocus />
            <NumberFields form={form} at="" party={form.values} isPayee />
          </Fields>
          <AddressFields form={form} at="" />
          <TextField form={form} path="code" label="Account in your general ledger (optional)" />
        </>
      )}
    </ActionDialog>
  );
}
