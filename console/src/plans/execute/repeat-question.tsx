import { Checkbox, Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../../api/client';
import { Loaded } from '../../ui/loaded';
import type { Review } from '../review/use-review';
import { Comparison, type Side, sideOfPayment, sideOfStep } from './comparison';
import type { Repeat } from './repeats';

interface QuestionProps {
  review: Review;
  repeat: Repeat;
  isLocked: boolean;
  onAnswer: (isConfirmed: boolean) => void;
}

export function RepeatQuestion({ review, repeat, isLocked, onAnswer }: QuestionProps): ReactNode {
  const { step, paymentId, repeatsStep, isConfirmed } = repeat;
  const payment = useApi(
    'get',
    '/api/payments/{paymentId}',
    { params: { path: { paymentId: paymentId ?? '' } } },
    { enabled: Boolean(paymentId) },
  );
  // There is nothing to tick until both sides are on show.
  const beside = (earlier?: Side): ReactNode => (
    <>
      {earlier ? (
        <Comparison step={sideOfStep(review, step)} earlier={earlier} />
      ) : (
        <Text size="sm">
          Step {step + 1} repeats a payment of an account that you cannot see. Ask somebody who can,
          before you tick it.
        </Text>
      )}
      <div data-single-click={isConfirmed ? undefined : ''}>
        <Checkbox
          label={`Pay step ${step + 1} as well`}
          checked={isConfirmed}
          disabled={isLocked}
          onChange={({ currentTarget }) => onAnswer(currentTarget.checked)}
        />
      </div>
    </>
  );
  return (
    <Paper withBorder p="sm" radius={8} role="group" aria-label={`Step ${step + 1}`}>
      <Stack gap="sm">
        {paymentId ? (
          <Loaded query={payment}>{(earlier) => beside(sideOfPayment(earlier))}</Loaded>
        ) : (
          beside(repeatsStep === undefined ? undefined : sideOfStep(review, repeatsStep))
        )}
      </Stack>
    </Paper>
  );
}
