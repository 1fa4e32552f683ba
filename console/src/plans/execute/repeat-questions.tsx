import { Button, Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { counted } from '../../format/text';
import { Notice } from '../../ui/notice';
import type { Review } from '../review/use-review';
import { RepeatQuestion } from './repeat-question';
import type { Repeat } from './repeats';

// Only those on show read their earlier payment, and a plan may have a thousand.
const PAGE_SIZE = 5;

interface QuestionsProps {
  review: Review;
  repeats: Repeat[];
  isLocked: boolean;
  onChange: (repeats: Repeat[]) => void;
}

/** Asks about each repeat by itself. There is no way to confirm several at once, on purpose. */
export function RepeatQuestions(props: QuestionsProps): ReactNode {
  const { review, repeats, isLocked, onChange } = props;
  const firstOpen = repeats.findIndex(({ isConfirmed }) => !isConfirmed);
  const openPage = Math.floor(Math.max(firstOpen, 0) / PAGE_SIZE);
  const [page, setPage] = useState(openPage);
  const pageCount = Math.ceil(repeats.length / PAGE_SIZE);
  const confirmedCount = repeats.filter(({ isConfirmed }) => isConfirmed).length;

  // The button that led here is disabled by now, and would take the keyboard's place with it.
  const start = useRef<HTMLDivElement>(null);
  useEffect(() => {
    start.current?.focus({ preventScroll: true });
    start.current?.scrollIntoView();
  }, [page]);

  function answer(step: number, isConfirmed: boolean): void {
    onChange(repeats.map((repeat) => (repeat.step === step ? { ...repeat, isConfirmed } : repeat)));
  }

  return (
    <Stack gap="sm">
      <div ref={start} tabIndex={-1} style={{ outline: 'none', scrollMarginTop: 72 }}>
        <Notice tone="bad" title={`${counted(repeats.length, 'step')} may pay an invoice again`}>
          The plan is executed only if you confirm each one. If one should not be paid, close this,
          and have a preparer edit the plan to take that step out.
        </Notice>
      </div>
      {repeats.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((repeat) => (
        <RepeatQuestion
          key={repeat.step}
          review={review}
          repeat={repeat}
          isLocked={isLocked}
          onAnswer={(isConfirmed) => answer(repeat.step, isConfirmed)}
        />
      ))}
      <Group justify="space-between" gap="xs">
        <Text size="sm" role="status">
          {confirmedCount.toLocaleString(navigator.language)} of {counted(repeats.length, 'step')}{' '}
          confirmed
        </Text>
        {pageCount > 1 && (
          <Group gap="xs">
            {firstOpen >= 0 && openPage !== page && (
              <Button variant="subtle" onClick={() => setPage(openPage)}>
                First unconfirmed
              </Button>
            )}
            <Text size="xs" c="dimmed">
              Page {page + 1} of {pageCount}
            </Text>
            <Button variant="default" disabled={page === 0} onClick={() => setPage(page - 1)}>
              Previous
            </Button>
            <Button
              variant="default"
              disabled={page === pageCount - 1}
              onClick={() => setPage(page + 1)}
            >
              Next
            </Button>
          </Group>
        )}
      </Group>
    </Stack>
  );
}
