import type { Proposal } from '../api/types';
import { counted, firstFewOf } from '../format/text';

type Progress = Pick<
  Proposal,
  'required' | 'missing' | 'missingGroups' | 'satisfiable' | 'awaiting'
>;

const MOST_NAMED = 5;

/** What a plan or proposal still needs, and from whom. */
export function needInWords({
  required,
  missing,
  missingGroups,
  satisfiable,
  awaiting,
}: Progress): string {
  if (missing === 0)
    return required > 0 ? 'It has the approvals it needs.' : 'It needs no approval.';
  const groups = missingGroups.map((group) => `somebody in ${group}`);
  const from =
    groups.length > 0
      ? `, ${missing > groups.length ? 'including one ' : ''}from ${new Intl.ListFormat('en-GB').format(groups)}`
      : '';
  const needs = `It needs ${counted(missing, missing < required ? 'more approval' : 'approval')}${from}.`;
  if (!satisfiable)
    return `${needs} Too few people can give that, since nobody approves what they made. More approvers are needed, or another maker.`;
  return `${needs} ${firstFewOf(
    awaiting.map(({ name }) => name),
    MOST_NAMED,
  )} can approve.`;
}
