import { Button, Group, Stack, Tabs } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../../api/client';
import type { BankAccount, Schemas } from '../../api/types';
import { formatDay } from '../../format/dates';
import { shortId } from '../../format/text';
import { DialogForm } from '../../forms/dialog-form';
import { SubjectHistory } from '../../history/subject-history';
import { useMay } from '../../session/session';
import { Amount } from '../../ui/amount';
import { Dialog } from '../../ui/dialog';
import { Facts } from '../../ui/facts';
import { Loaded } from '../../ui/loaded';
import { Status } from '../../ui/status';
import { useSearch } from '../../ui/use-search';
import { isOpen, lineStatus, lineTitle } from '../line-words';
import { ruleForm } from '../rules';
import { bookForm, dismissForm, reopenForm } from './line-forms';
import { matchForm } from './match-form';
import { NamedPayment } from './named-payment';
import { Suggested, quickSuggestions } from './suggestion';

type LineDetails = Schemas['LineDetailsView'];

const MOST_SHOWN = 3;

/** The line that the address names, and every way to clear it. */
export function LineDialog({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const [{ line: lineId = '' }, change] = useSearch();
  const query = useApi(
    'get',
    '/api/bank/lines/{lineId}',
    { params: { path: { lineId } } },
    { enabled: lineId !== '' },
  );
  const close = (): void => change({ line: undefined, way: undefined });
  const mayAct = useMay('reconcile') && query.data !== undefined;
  return (
    <Dialog
      title={query.data ? lineTitle(query.data) : 'Statement line'}
      size="lg"
      isOpen={lineId !== ''}
      close={close}
    >
      <Stack gap="md">
        <Loaded query={query}>
          {(line) => (
            <>
              <LineFacts line={line} />
              {isOpen(line) && <NamedPayment line={line} />}
              <SubjectHistory subject={line.lineId} />
              {mayAct && <WaysToClear line={line} bankAccount={bankAccount} close={close} />}
            </>
          )}
        </Loaded>
        {!mayAct && (
          <Group justify="flex-end">
            <Button variant="default" onClick={close}>
              Close
            </Button>
          </Group>
        )}
      </Stack>
    </Dialog>
  );
}

function LineFacts({ line }: { line: LineDetails }): ReactNode {
  const { asset, paymentIds } = line;
  const payments = paymentIds.slice(0, MOST_SHOWN).map((paymentId) => (
    <Link key={paymentId} to="/payments/$paymentId" params={{ paymentId }}>
      {shortId(paymentId)}
    </Link>
  ));
  const more = paymentIds.length > MOST_SHOWN && `and ${paymentIds.length - MOST_SHOWN} more`;
  return (
    <Facts
      of={{
        Amount: (
          <>
            <strong>
              <Amount asset={asset} amount={line.amount} />
            </strong>{' '}
            <Status {...lineStatus(line)} />
          </>
        ),
        'Still open': isOpen(line) && line.open !== line.amount && (
          <Amount asset={asset} amount={line.open} />
        ),
        Day: formatDay(line.bookedOn),
        Text: line.text,
        "Bank's reference": line.bankReference,
        'Booked to': line.bookedTo.join(', '),
        Payments: payments.length > 0 && (
          <Group gap={8}>
            {payments}
            {more}
          </Group>
        ),
      }}
    />
  );
}

function WaysToClear(props: {
  line: LineDetails;
  bankAccount: BankAccount;
  close: () => void;
}): ReactNode {
  const { line, bankAccount, close } = props;
  const [{ way }, change] = useSearch();
  const reopen = (
    <DialogForm {...reopenForm(line)} close={close} onDone={() => change({ way: undefined })} />
  );
  if (!isOpen(line)) return reopen;

  const isUntouched = line.open === line.amount;
  const isSuggested = quickSuggestions(line, line.suggestions).length > 0;
  const ways = {
    Book: (
      <DialogForm {...bookForm(bankAccount, [line], isSuggested ? [line] : [])} close={close} />
    ),
    Search: <DialogForm {...matchForm(line, bankAccount.bankAccountId)} close={close} />,
    // A rule books only later lines, so this one is booked next.
    Rule: (
      <DialogForm
        {...ruleForm(bankAccount, line)}
        close={close}
        onDone={() => change({ way: 'Book' })}
      />
    ),
    ...(isUntouched
      ? { Dismiss: <DialogForm {...dismissForm(line)} close={close} /> }
      : { Reopen: reopen }),
  };
  return (
    <>
      {line.suggestions.slice(0, MOST_SHOWN).map((suggestion) => (
        <Suggested
          key={suggestion.bookingId ?? suggestion.paymentId}
          line={line}
          suggestion={suggestion}
          onDone={close}
        />
      ))}
      <Tabs
        keepMounted={false}
        value={way && way in ways ? way : 'Book'}
        onChange={(next) => change({ way: next ?? undefined })}
      >
        <Tabs.List mb="sm">
          {Object.keys(ways).map((name) => (
            <Tabs.Tab key={name} value={name} fw={500} px="sm">
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(ways).map(([name, form]) => (
          <Tabs.Panel key={name} value={name}>
            {form}
          </Tabs.Panel>
        ))}
      </Tabs>
    </>
  );
}
