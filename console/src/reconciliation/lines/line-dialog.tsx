import { Button, Group, Stack, Tabs } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../api/client';
import { useOpenExpected } from '../../api/lookups';
import type { BankAccount, LineDetails } from '../../api/types';
import { formatDay } from '../../format/dates';
import { DialogForm } from '../../forms/dialog-form';
import { SubjectHistory } from '../../history/subject-history';
import { useMay } from '../../session/session';
import { Dialog } from '../../ui/dialog';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { choiceIn, useSearch } from '../../ui/use-search';
import { type Outstanding, isOpen, lineTitle } from '../line-words';
import { ruleForm } from '../rules';
import { recodeForm } from './coding';
import { expectedFor, expectedForm, likelyItem } from './expected-form';
import { pastForm, useLedgerPast } from './ledger-past';
import { LineFacts } from './line-facts';
import { bookForm, dismissForm, reopenForm } from './line-forms';
import { matchForm } from './match-form';
import { NamedPayments } from './named-payments';
import { ConfirmSuggestion, Suggested, idOf, isRejected, quickSuggestions } from './suggestion';

const MOST_SUGGESTED = 3;

/** The line that the address names, and every way to clear it. */
export function LineDialog({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const [{ line: lineId = '' }, change] = useSearch();
  const query = useApi(
    'get',
    '/api/bank/lines/{lineId}',
    { params: { path: { lineId } } },
    { enabled: lineId !== '', staleTime: 0 },
  );
  const close = (): void => change({ line: undefined, way: undefined, suggestion: undefined });
  // What is offered depends on how the line stood at first, so that is never an earlier reading.
  const mayAct = useMay('reconcile') && query.data?.closed === false && query.isFetchedAfterMount;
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
              {isOpen(line) && <NamedPayments line={line} />}
              <SubjectHistory subject={line.lineId} />
              {line.closed && (
                <Notice>
                  Its day is closed, so nothing can be done to it. A period is reopened under{' '}
                  <Link
                    to="/closing"
                    search={{ month: line.journalDate.slice(0, 7) }}
                    className="inline-link"
                  >
                    Closing
                  </Link>
                  .
                </Notice>
              )}
              {mayAct && <LineActions line={line} bankAccount={bankAccount} close={close} />}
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

interface ActionProps {
  line: LineDetails;
  bankAccount: BankAccount;
  close: () => void;
}

function LineActions(props: ActionProps): ReactNode {
  const { line, close } = props;
  const [search] = useSearch();
  const past = useLedgerPast(line);
  // Reopen must not take the place of a button that was about to be pressed, or pressed again.
  const [wasOpen, setWasOpen] = useState(isOpen(line));
  if (isOpen(line) && !wasOpen) setWasOpen(true);
  if (search.suggestion)
    return <ConfirmSuggestion line={line} id={search.suggestion} close={close} />;
  if (!isOpen(line) && wasOpen) {
    return (
      <Notice title="Nothing of this line is open any more">
        <Group gap="xs" mt="xs">
          <Button variant="default" onClick={close}>
            Close
          </Button>
          <Button variant="subtle" onClick={() => setWasOpen(false)}>
            Undo that…
          </Button>
        </Group>
      </Notice>
    );
  }
  if (!isOpen(line) && (line.kind === 'opening' || line.dismissed)) return <Reopen {...props} />;
  if (!isOpen(line))
    return (
      <Ways
        ways={{
          Reopen: <Reopen {...props} />,
          Code: <DialogForm {...recodeForm(line)} close={close} />,
        }}
      />
    );
  if (line.kind !== 'opening') return <WaysToClear {...props} past={[]} />;
  return <Loaded query={past}>{(bookings) => <WaysToClear {...props} past={bookings} />}</Loaded>;
}

function Reopen({ line, close }: ActionProps): ReactNode {
  const [, change] = useSearch();
  const onDone = (): void => change({ way: undefined, suggestion: undefined });
  return <DialogForm {...reopenForm(line)} close={close} onDone={onDone} />;
}

/** `past` is what an opening balance may stand for. The first way is the one that it starts on. */
function WaysToClear({ past, ...props }: ActionProps & { past: Outstanding[] }): ReactNode {
  const { line, bankAccount, close } = props;
  const [, change] = useSearch();
  const expected = expectedFor(line, useOpenExpected(bankAccount.bankAccountId).data ?? []);
  const likely = line.kind === 'entry' && likelyItem(line, expected);
  const isUntouched = line.tieCount === 0;
  const mayBeInBooks =
    past.length + quickSuggestions(line).length > 0 || line.suggestions.some(isRejected);
  // Booking it would count the payment's money a second time.
  const first =
    line.namedPaymentIds.length > 0 && line.secondDebitOf.length === 0 ? 'Search' : undefined;
  const ways = {
    ...(past.length > 0 && { Past: <DialogForm {...pastForm(line, past)} close={close} /> }),
    Book: (
      <DialogForm
        {...bookForm(bankAccount, [line], mayBeInBooks ? [line] : [], line.suggestedCode)}
        close={close}
      />
    ),
    Search: <DialogForm {...matchForm(line, bankAccount.bankAccountId)} close={close} />,
    ...(line.kind === 'entry' &&
      expected.length > 0 && {
        Expected: <DialogForm {...expectedForm(line, expected)} close={close} />,
      }),
    // A rule books only later lines, so this one is booked next.
    ...(line.kind === 'entry' && {
      Rule: (
        <DialogForm
          {...ruleForm(bankAccount, line)}
          close={close}
          onDone={() => change({ way: 'Book' })}
        />
      ),
    }),
    // A second debit has really left the account, so it must go on counting.
    ...(isUntouched &&
      line.secondDebitOf.length === 0 && {
        Dismiss: <DialogForm {...dismissForm(line)} close={close} />,
      }),
    ...(!isUntouched && {
      Reopen: <Reopen {...props} />,
      Code: <DialogForm {...recodeForm(line)} close={close} />,
    }),
  };
  return (
    <>
      {line.suggestions.slice(0, MOST_SUGGESTED).map((suggestion) => (
        <Suggested key={idOf(suggestion)} line={line} suggestion={suggestion} />
      ))}
      {likely && (
        <Notice
          action={
            <Button variant="light" onClick={() => change({ way: 'Expected' })}>
              Look at it
            </Button>
          }
        >
          Fits by amount: the expected <bdi>{likely.reference}</bdi>, due on{' '}
          {formatDay(likely.date)}. Booking the line in another way leaves that in the forecast.
        </Notice>
      )}
      <Ways ways={ways} first={first} />
    </>
  );
}

function Ways({ ways, first }: { ways: Record<string, ReactNode>; first?: string }): ReactNode {
  const [{ way }, change] = useSearch();
  return (
    <Tabs
      keepMounted={false}
      value={choiceIn(ways, way) ?? first ?? Object.keys(ways)[0]}
      onChange={(next) => change({ way: next ?? undefined })}
    >
      <Tabs.List mb="sm">
        {Object.keys(ways).map((name) => (
          <Tabs.Tab key={name} value={name} fw={500} px="sm">
            {name === 'Past' ? "The ledger's past" : name}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {Object.entries(ways).map(([name, form]) => (
        <Tabs.Panel key={name} value={name}>
          {form}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
