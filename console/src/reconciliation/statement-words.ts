import type { Statement } from '../api/types';
import { formatDay } from '../format/dates';
import { counted } from '../format/text';
import type { StatusWords } from '../ui/status';

/** The address of the statements that belong to no bank account. */
export const UNASSIGNED = { view: 'statements', assigned: 'false' };

export function statementTitle({ closingDate, lineCount }: Statement): string {
  return `${closingDate ? formatDay(closingDate) : 'No closing date'}, ${counted(lineCount, 'line')}`;
}

/** Whatever about it needs a person. */
export function faultsOf({ balanced, closing, bankAccountId }: Statement): StatusWords[] {
  const faults: [boolean, StatusWords][] = [
    [balanced === false && closing !== null, { tone: 'bad', label: 'Does not add up' }],
    [balanced === null, { tone: 'warning', label: 'A page is missing' }],
    [bankAccountId === null, { tone: 'warning', label: 'Unassigned' }],
  ];
  return faults.flatMap(([holds, words]) => (holds ? [words] : []));
}
