import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { causeOf, refusalInWords } from '../../api/refusal-words';
import type { Step } from '../../api/types';
import { hasWithheldPayees } from '../../api/withheld';
import { formatMoney } from '../../format/amounts';
import { counted } from '../../format/text';
import { Placeholder } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Status } from '../../ui/status';
import { WARNINGS, type Warning } from '../plan-words';
import type { Review, Shortfall } from './use-review';
import { WarningText } from './warning-text';

const MOST_SHOWN = { grave: 25, other: 3 };

const BUCKETS: Record<Shortfall['bucket'], string> = {
  available: 'available',
  inFlight: 'in flight',
  pledged: 'pledged',
  owed: 'owed',
};

/** What the trial run found. */
export function Checks({ review }: { review: Review }): ReactNode {
  const { isChecking, failure, refusal, trial, warnings, checkAgain } = review;
  if (isChecking) return <Placeholder />;
  const again = (
    <Button variant="default" onClick={checkAgain}>
      Check again
    </Button>
  );
  if (failure) {
    return (
      <Notice tone="bad" title="The plan could not be checked" action={again}>
        {causeOf(failure)} It can be neither approved nor executed until it has been.
      </Notice>
    );
  }
  if (!warnings) return <Notice>Preparers and approvers see the plan's warnings here.</Notice>;
  const shortfalls = trial?.shortfalls ?? [];
  return (
    <>
      {refusal && (
        <Notice tone="bad" title="The plan cannot run as it is" action={again}>
          {refusalInWords(refusal)}
        </Notice>
      )}
      {shortfalls.length > 0 && (
        <Notice tone="bad" title="Insufficient funds" action={again}>
          {shortfalls.map(({ account, bucket, ...money }) => (
            <div key={`${account} ${bucket} ${money.asset}`}>
              For the whole plan, {account} needs <strong>{formatMoney(money)}</strong> more than it
              has {BUCKETS[bucket]}.
            </div>
          ))}
          Check the amounts. If they are right, it can be approved now, and executed once the money
          is there.
        </Notice>
      )}
      {warnings.length > 0 && <Warnings steps={review.plan.steps} warnings={warnings} />}
      {warnings.length === 0 && !refusal && shortfalls.length === 0 && (
        <Notice tone="good">
          {hasWithheldPayees(review.plan)
            ? 'Every step would go through now. Those who see the payees also see any warnings about them.'
            : 'No warnings. Every step would go through now.'}
        </Notice>
      )}
    </>
  );
}

interface WarningsProps {
  steps: Step[];
  warnings: Warning[];
}

function Warnings({ steps, warnings }: WarningsProps): ReactNode {
  return (
    <Notice tone="warning" title={counted(warnings.length, 'warning')}>
      <Stack gap={8} mt={6}>
        {Object.keys(WARNINGS).map((code) => (
          <WarningsOfAKind
            key={code}
            steps={steps}
            warnings={warnings.filter((one) => one.code === code)}
          />
        ))}
      </Stack>
    </Notice>
  );
}

function WarningsOfAKind({ steps, warnings }: WarningsProps): ReactNode {
  const most = warnings[0]?.grave ? MOST_SHOWN.grave : MOST_SHOWN.other;
  const others = warnings.length - most;
  return warnings.slice(0, most).map((warning, place) => {
    const step = steps[warning.step ?? -1];
    return (
      <div key={`${warning.step} ${warning.party} ${warning.bankAccountId}`}>
        <Status {...WARNINGS[warning.code]} />{' '}
        {step?.type === 'pay' && (
          <>
            <bdi>{step.beneficiary.name}</bdi>, step {Number(warning.step) + 1}
            {step.row !== undefined && ` (spreadsheet row ${step.row})`}
          </>
        )}
        <div className="muted">
          <WarningText warning={warning} />
          {others > 0 && place === most - 1 && (
            <strong> {counted(others, 'more step has', 'more steps have')} this warning.</strong>
          )}
        </div>
      </div>
    );
  });
}
