import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { faultInWords, fieldInWords } from '../../api/refusal-words';
import { capitalised, counted } from '../../format/text';
import { type Column, Table } from '../../ui/lists/table';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import type { Fault } from './read-list';
import type { ChoicesProps } from './reading-choices';

interface FaultsProps {
  faults: Fault[];
  /** Then a fault's row is the position of its payment. */
  isXml: boolean;
}

const MOST_SHOWN = 1000;

/** By the option that would settle a fault. The API's own advice is for programs. */
const WAYS_OUT: Record<string, string> = {
  asset: 'Add one, or choose the currency of every row',
  columns: 'Mend the file, or choose which column holds what',
  decimal: 'Choose the decimal mark',
  encoding: 'Save the file as UTF-8, or choose its alphabet',
  sheet: 'Choose the sheet',
};

const WITHOUT: Partial<Record<string, string>> = {
  BtchBookg: 'Let each payment have its own statement line',
  PstlAdr: 'Pay without the addresses',
};

function describeFault({ row, column, path, message, cause, option = '' }: Fault): ReactNode {
  // A column that the file lacks goes by its field's name.
  const subject = path && (column ?? path) === path ? capitalised(fieldInWords(path)) : column;
  return (
    <>
      <strong>{subject ?? (row ? 'The row' : 'The file')}</strong> {faultInWords(cause ?? message)}.
      {WAYS_OUT[option] && ` ${WAYS_OUT[option]} under Columns and formats.`}
    </>
  );
}

export function FirstFault({ faults, isXml }: FaultsProps): ReactNode {
  const [fault] = faults;
  return (
    fault && (
      <Notice tone="bad" title={`${counted(faults.length, 'fault')}, so nothing was imported`}>
        <div>
          {fault.row && `${isXml ? 'Payment' : 'Row'} ${fault.row}: `}
          {describeFault(fault)}
        </div>
        Mend the file and choose it again
        {faults.some(({ option }) => option) || !isXml ? ', or say below how it is to be read' : ''}
        .
      </Notice>
    )
  );
}

export function Faults({
  faults,
  isXml,
  choices,
  onChange,
}: FaultsProps & Omit<ChoicesProps, 'reading'>): ReactNode {
  const add = (option: 'ignore' | 'account', value: string, label: string): ReactNode => (
    <Button
      key={value}
      variant="default"
      onClick={() => onChange({ ...choices, [option]: [...choices[option], value] })}
    >
      {label}
    </Button>
  );
  function waysOut(fault: Fault): ReactNode[] {
    const { option, column, accounts = [] } = fault;
    if (option === 'account') return accounts.map((name) => add(option, name, `Pay from ${name}`));
    const isFirst =
      faults.find((one) => one.option === 'ignore' && one.column === column) === fault;
    if (!column || !isFirst) return [];
    return [
      add(
        'ignore',
        column,
        isXml
          ? (WITHOUT[column] ?? `Pay without ${column}`)
          : `Ignore the column, and pay every row`,
      ),
    ];
  }
  const columns: Column<Fault>[] = [
    {
      header: isXml ? 'Payment' : 'Row',
      kind: 'snug',
      cell: ({ row }) => row ?? <span className="muted">All</span>,
    },
    {
      header: 'Fault',
      cell: (fault) => (
        <>
          {describeFault(fault)}
          <Group gap="xs">{waysOut(fault)}</Group>
        </>
      ),
    },
  ];
  return (
    <Section title="Faults">
      <Table
        label="Faults"
        columns={columns}
        rows={faults.slice(0, MOST_SHOWN)}
        keyOf={(_, index) => index}
      />
    </Section>
  );
}
