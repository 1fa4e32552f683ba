import { expect, test } from 'vitest';
import { rebased } from './subject';

test("edits are made again on a colleague's changes, and undo none of them", () => {
  const base = { name: 'A', label: '', ticks: ['a', 'b', 'c'], address: { town: 'X', street: '' } };
  const mine = {
    name: 'A',
    label: 'Mine',
    ticks: ['b', 'c', 'd'],
    address: { town: 'X', street: 'S' },
  };
  const theirs = {
    name: 'B',
    label: 'Theirs',
    ticks: ['a', 'c', 'e'],
    address: { town: 'Y', street: '' },
  };
  expect(rebased(mine, base, theirs)).toEqual({
    name: 'B',
    label: 'Mine',
    ticks: ['c', 'e', 'd'],
    address: { town: 'Y', street: 'S' },
  });
});

const rule = (approvals) => ({ approvals, limits: [{ asset: 'EUR', amount: '5' }] });

test.each([
  ['a rule that they added stays', [1, 9], [1, 2, 3], [1, 3, 9]],
  ['a rule that they removed stays out', [1, 2, 9], [2], [2, 9]],
  ['a rule that both added is there once', [2, 9], [1, 2, 9], [2, 9]],
  ['removing all of mine leaves theirs', [], [1, 2, 3], [3]],
  ['a rule that both changed is there in both forms', [1, 9], [1, 3], [1, 3, 9]],
])('%s', (_name, mine, theirs, merged) => {
  expect(rebased(mine.map(rule), [1, 2].map(rule), theirs.map(rule))).toEqual(merged.map(rule));
});
