import { useQuery } from '@tanstack/react-query';
import { Link, type LinkProps, linkOptions } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { STARTING_ACCOUNTS } from '../api/lookups';
import { useMay } from '../session/session';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Section } from '../ui/page';
import { Status } from '../ui/status';

interface FirstStep {
  title: string;
  detail: string;
  isDone: boolean;
  link: LinkProps;
}

/** None once a payment has been made. */
async function readSteps(): Promise<FirstStep[]> {
  const one = { params: { query: { limit: 1 } } };
  if ((await bodyOf(api.GET('/api/payments', one))).data.length > 0) return [];
  const [accounts, bankAccounts, people, statements] = await Promise.all([
    bodyOf(api.GET('/api/accounts')),
    bodyOf(api.GET('/api/bank-accounts', one)),
    bodyOf(api.GET('/api/people')),
    bodyOf(api.GET('/api/bank/statements', { params: { query: { limit: 1, assigned: 'true' } } })),
  ]);
  const hasBank = bankAccounts.data.length > 0;
  const hasCompany = hasBank || accounts.data.length > STARTING_ACCOUNTS.length;
  return [
    {
      title: 'Add a company',
      detail: 'One form takes its name and its bank account.',
      isDone: hasCompany,
      link: linkOptions({ to: '/accounts', search: { dialog: 'company' } }),
    },
    {
      title: 'Add its bank account',
      detail: 'Payments leave from it.',
      isDone: hasBank,
      link: linkOptions(
        hasCompany
          ? { to: '/bank-accounts', search: { dialog: 'new' } }
          : { to: '/accounts', search: { dialog: 'company' } },
      ),
    },
    {
      title: 'Add your colleagues',
      detail: 'Two people are enough to start, so this can wait.',
      isDone: people.data.length > 2,
      link: linkOptions({ to: '/people', search: { dialog: 'new' } }),
    },
    {
      title: 'Upload the first statement',
      detail: "Get it from your bank's portal.",
      isDone: statements.data.length > 0,
      link: linkOptions({ to: '/reconciliation' }),
    },
    {
      title: 'Book its opening balance',
      detail: 'That puts the money in the books.',
      isDone: accounts.data.some(({ balances }) => Object.keys(balances ?? {}).length > 0),
      link: linkOptions({ to: '/reconciliation', search: { view: 'lines' } }),
    },
    {
      title: 'Make the first payment',
      detail: 'You save a draft. An approver approves and executes it, and releases its file.',
      isDone: false,
      link: linkOptions({ to: '/plans/new' }),
    },
  ];
}

/** Leads an admin through what a new tenant lacks. */
export function FirstSteps(): ReactNode {
  const steps =
    useQuery({ queryKey: ['first-steps'], queryFn: readSteps, enabled: useMay('administerAll') })
      .data ?? [];
  const next = steps.find(({ isDone }) => !isDone);
  const columns: Column<FirstStep>[] = [
    {
      header: 'Step',
      cell: ({ title, detail, isDone, link }) =>
        isDone ? (
          <span className="muted">{title}</span>
        ) : (
          <>
            <Link className="row-link" {...link}>
              {title}
            </Link>
            <Detail>{detail}</Detail>
          </>
        ),
    },
    {
      header: 'Status',
      kind: 'amount',
      cell: (step) =>
        step.isDone ? (
          <Status tone="good" label="Done" />
        ) : (
          step === next && <Status tone="busy" label="Next" />
        ),
    },
  ];
  return (
    next && (
      <Section title="First steps">
        <Table
          label="First steps"
          columns={columns}
          rows={steps}
          keyOf={({ title }) => title}
          empty=""
        />
      </Section>
    )
  );
}
