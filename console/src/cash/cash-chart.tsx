import { AreaChart } from '@mantine/charts';
import { Button, Group } from '@mantine/core';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from 'react';
import { formatMoney } from '../format/amounts';
import { formatDay, formatShortDay } from '../format/dates';
import type { Outlook } from './outlook';
import '@mantine/charts/styles.css';

const MOVES: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -7,
  PageUp: 7,
  Home: -Infinity,
  End: Infinity,
};
const AXIS_WIDTH = 48;
const COMPACT = new Intl.NumberFormat(navigator.language, {
  notation: 'compact',
  maximumSignificantDigits: 3,
});
const SERIES = [
  { name: 'known', color: 'brand.6' },
  { name: 'foreseen', color: 'brand.4', strokeDasharray: '5 3' },
];

/** A balance by day. To the keyboard and a screen reader it is a slider over the days. */
export default function CashChart({
  outlook,
  open,
}: {
  outlook: Outlook;
  open: (day: string) => void;
}): ReactNode {
  const { title, asset, days, knownThrough, overdraft, shortage } = outlook;
  const [place, setPlace] = useState(() =>
    Math.max(
      days.findIndex(({ date }) => date === (shortage?.date ?? outlook.today)),
      0,
    ),
  );
  const { date = '', balance = null } = days[place] ?? {};
  const words = `${formatDay(date)}: ${balance === null ? 'not known' : formatMoney({ asset, amount: balance })}${date > knownThrough ? ', expected' : ''}`;
  // A float only places a point. Every figure that is read is the API's own text.
  const data = days.map((day) => {
    const height = day.balance === null ? null : Number(day.balance);
    return {
      date: day.date,
      known: day.date <= knownThrough ? height : null,
      foreseen: day.date >= knownThrough ? height : null,
    };
  });

  function goTo(wanted: number): number {
    const next = Math.min(Math.max(wanted, 0), days.length - 1);
    setPlace(next);
    return next;
  }

  function move(event: KeyboardEvent): void {
    const step = MOVES[event.key];
    if (step !== undefined) goTo(place + step);
    else if (event.key === 'Enter' || event.key === ' ') open(date);
    else return;
    event.preventDefault();
  }

  /** The library tells of a pointer only at the next frame, which a tap does not wait for. */
  function point({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return goTo(
      Math.round(((clientX - left - AXIS_WIDTH) / (width - AXIS_WIDTH)) * (days.length - 1)),
    );
  }

  const marks = [
    {
      x: outlook.today,
      label: 'Today',
      color: 'gray.7',
      labelPosition: 'insideBottomLeft' as const,
    },
    { x: date, color: 'brand.6' },
    ...(shortage
      ? [
          {
            x: shortage.date,
            label: 'First day short',
            color: 'red.6',
            labelPosition: 'insideTopLeft' as const,
          },
        ]
      : []),
    ...(overdraft
      ? [
          {
            y: -Number(overdraft),
            label: 'Overdraft',
            color: 'red.6',
            strokeDasharray: '4 4',
            ifOverflow: 'extendDomain' as const,
          },
        ]
      : []),
    { y: 0, color: 'gray.6' },
  ];
  return (
    <div>
      <div
        className="cash-chart"
        role="slider"
        tabIndex={0}
        aria-label={`${title}, day by day. Enter opens a day.`}
        aria-valuemin={0}
        aria-valuemax={days.length - 1}
        aria-valuenow={place}
        aria-valuetext={words}
        onKeyDown={move}
        onPointerMove={point}
        onClick={(event) => open(days[point(event)]?.date ?? date)}
      >
        <AreaChart
          h={250}
          aria-hidden
          data={data}
          dataKey="date"
          series={SERIES}
          curveType="stepAfter"
          connectNulls={false}
          withDots={false}
          textColor="gray.7"
          accessibilityLayer={false}
          referenceLines={marks}
          xAxisProps={{ tickFormatter: formatShortDay, minTickGap: 32 }}
          yAxisProps={{
            tickFormatter: (height: number) => COMPACT.format(height),
            width: AXIS_WIDTH,
          }}
          withTooltip={false}
        />
      </div>
      <Group justify="space-between" gap="xs" fz="sm">
        <span className="money">{words}</span>
        <Button variant="subtle" onClick={() => open(date)}>
          Open this day
        </Button>
      </Group>
    </div>
  );
}
