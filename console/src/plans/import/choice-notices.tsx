import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { fieldInWords } from '../../api/refusal-words';
import { firstFewOf } from '../../format/text';
import { Notice } from '../../ui/notice';
import type { Choices } from './read-list';
import type { ChoicesProps } from './reading-choices';
import { rememberColumns } from './remembered-columns';

/** Says whatever has shaped the reading and cannot be seen in the rows. */
export function ChoiceNotices({ reading, choices, onChange }: ChoicesProps): ReactNode {
  const { sheet, sheets, headers, columns, remembered } = reading;
  const undo = (label: string, changes: Partial<Choices>): ReactNode => (
    <Button
      variant="default"
      onClick={() => {
        if (changes.columns) rememberColumns(headers, changes.columns);
        onChange({ ...choices, ...changes });
      }}
    >
      {label}
    </Button>
  );
  return (
    <>
      {sheet !== undefined && sheets.length > 1 && (
        <Notice>
          Only the sheet “{sheet}” was read, and not{' '}
          {firstFewOf(sheets.filter((name) => name !== sheet).map((name) => `“${name}”`))}. Choose
          another under Columns and formats.
        </Notice>
      )}
      {remembered && (
        <Notice action={undo('Forget them', { columns: {} })}>
          The columns are those that were last chosen here for these headers:{' '}
          {Object.entries(remembered)
            .map(([field, header]) => `${header || 'none'} for ${fieldInWords(field)}`)
            .join(', ')}
          .
        </Notice>
      )}
      {choices.asset && columns.currency && (
        <Notice tone="warning" title={`${choices.asset} is not used`}>
          The file gives each row's currency, in the column “{columns.currency}”.
        </Notice>
      )}
      {choices.ignore.length > 0 && (
        <Notice tone="warning" action={undo('Undo', { ignore: [] })}>
          You have left out {choices.ignore.join(', ')}. Whatever the file says there has no effect.
        </Notice>
      )}
      {choices.account.length > 0 && (
        <Notice action={undo('Choose again', { account: [] })}>
          You have said that this is the money of {choices.account.join(' and ')}.
        </Notice>
      )}
    </>
  );
}
