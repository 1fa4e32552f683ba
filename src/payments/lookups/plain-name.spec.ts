import { expect, test } from 'vitest';
import { plainName } from './plain-name.js';

test.each([
  ['Stahl', 'Stahl AG', 'Stahl A.G.', 'STAHL A. G.', 'StahlAG', 'Stahl, AG'],
  ['Holz', 'Holz GmbH', 'Holz G.m.b.H.', 'Holz GmbH & Co. KG', 'Holz GmbH und Co KG', 'HolzGmbH'],
  ['De Vries', 'De Vries B.V.', 'de vries bv', 'DeVries N.V.'],
  ['Smith & Sons', 'Smith and Sons Ltd.', 'Smith & Sons Limited', 'Smith & Sons Co., Ltd'],
  ['Müller-Łódź', 'Mueller Lodz Sp. z o.o.', 'MULLER  lodz'],
  ['AG', 'A.G.', 'AG GmbH'],
])('these are one name: %s', (...names) => {
  expect(new Set(names.map(plainName)).size).toBe(1);
});

test('other names stay apart', () => {
  const names = [
    'Mark Rose',
    'Mark Rosa',
    'Hapag',
    'Hap',
    'Stahl 1',
    'Stahl 2',
    'AG',
    'BV',
    '&',
    '++',
    '東京',
    '大阪',
  ];
  expect(new Set(names.map(plainName)).size).toBe(names.length);
});
