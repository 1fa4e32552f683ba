import { DatePicker } from '@mantine/dates';
import type { ReactNode } from 'react';
import '@mantine/dates/styles.css';

const ARROWS = {
  previousMonth: 'Previous month',
  nextMonth: 'Next month',
  previousYear: 'Previous year',
  nextYear: 'Next year',
  previousDecade: 'Previous decade',
  nextDecade: 'Next decade',
};

/** A file of its own, so that its library is loaded only when it is opened. */
export default function Calendar(props: {
  day: string | undefined;
  onPick: (day: string) => void;
}): ReactNode {
  const { day, onPick } = props;
  return (
    <DatePicker
      value={day ?? null}
      defaultDate={day}
      highlightToday
      ariaLabels={ARROWS}
      onChange={(picked) => picked && onPick(picked)}
    />
  );
}
