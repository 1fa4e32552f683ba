import { NativeSelect, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useAssetCodes } from '../../api/lookups';
import { Fields } from '../../forms/fields';
import type { Choices, Reading } from './read-list';
import { rememberColumns } from './remembered-columns';

const FIELDS = {
  name: 'Name',
  amount: 'Amount',
  currency: 'Currency',
  IBAN: 'IBAN',
  BIC: 'BIC',
  accountNumber: 'Account number',
  sortCode: 'Sort code',
  routingNumber: 'Routing number',
  accountType: 'Account type',
  remittance: 'Message',
  creditorReference: 'Creditor reference',
  purpose: 'Purpose code',
  street: 'Street',
  postCode: 'Post code',
  town: 'Town',
  state: 'State',
  country: 'Country',
};

const AUTOMATIC = { value: '', label: 'As the file shows' };
const DECIMAL_MARKS = [
  { value: 'comma', label: 'Comma: 1.234,56' },
  { value: 'point', label: 'Point: 1,234.56' },
];
const ENCODINGS = [
  { value: 'utf-8', label: 'Unicode (UTF-8)' },
  { value: 'windows-1252', label: 'Western European' },
  { value: 'windows-1250', label: 'Central European' },
  { value: 'windows-1251', label: 'Cyrillic' },
  { value: 'windows-1253', label: 'Greek' },
  { value: 'windows-1257', label: 'Baltic' },
  { value: 'windows-1254', label: 'Turkish' },
  { value: 'shift_jis', label: 'Japanese' },
];

export interface ChoicesProps {
  reading: Reading;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** Opens by itself when a choice would settle a fault. */
export function ReadingChoices({ reading, choices, onChange }: ChoicesProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (
    !isOpen &&
    reading.faults.some(({ option }) => option && option !== 'ignore' && option !== 'account')
  )
    setOpen(true);
  const { sheets } = reading;
  const currencies = useAssetCodes(true);

  const select = (
    name: 'asset' | 'decimal' | 'sheet' | 'encoding',
    label: string,
    data: (string | typeof AUTOMATIC)[],
  ): ReactNode => (
    <NativeSelect
      size="xs"
      label={label}
      data={[AUTOMATIC, ...data]}
      value={choices[name]}
      error={reading.faults.some(({ option }) => option === name) && 'Choose one'}
      onChange={({ currentTarget }) =>
        onChange({
          ...choices,
          [name]: currentTarget.value,
          ...(name === 'sheet' && { columns: undefined, ignore: [], account: [] }),
        })
      }
    />
  );
  function chooseColumn(field: string, header: string): void {
    const columns = { ...(choices.columns ?? reading.remembered), [field]: header };
    rememberColumns(reading.headers, columns);
    onChange({ ...choices, columns });
  }
  const headers = [{ value: '', label: 'No column' }, ...new Set(reading.headers.filter(Boolean))];

  return (
    <details open={isOpen}>
      <summary>Columns and formats</summary>
      <Stack gap="md" mt="sm">
        <Fields columns={4}>
          {(sheets.length > 1 ||
            choices.sheet ||
            reading.faults.some(({ option }) => option === 'sheet')) &&
            select('sheet', 'Sheet', sheets)}
          {select('asset', 'Currency of every row', currencies)}
          {select('decimal', 'Decimal mark', DECIMAL_MARKS)}
          {select('encoding', 'Alphabet', ENCODINGS)}
        </Fields>
        {reading.headers.length > 0 && (
          <Fields columns={4}>
            {Object.entries(FIELDS).map(([field, label]) => (
              <NativeSelect
                key={field}
                size="xs"
                label={`${label} column`}
                data={headers}
                value={choices.columns?.[field] ?? reading.columns[field] ?? ''}
                onChange={({ currentTarget }) => chooseColumn(field, currentTarget.value)}
              />
            ))}
          </Fields>
        )}
      </Stack>
    </details>
  );
}
