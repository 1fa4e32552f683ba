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
