import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needOf } from './need.js';
import { progressOf } from './progress.js';

const money = (text) => text && { asset: text.slice(0, 3), units: BigInt(text.slice(4)) * 100n };
const facts = (payouts, others = [], accounts = ['main']) => ({
  accounts,
  payouts: payouts.map(money),
  others: others.map(money),
});
const rules = [
  { approvals: 1 },
  { over: { EUR: '50000', USD: '55000' }, approvals: 2, group: 'cfo' },
  { accounts: ['holding-de'], approvals: 1, verifiedOnly: true },
];

test.each([
  ['at the limit', facts(['EUR 50000']), 1],
  ['over it', facts(['EUR 50001']), 2],
  ['split into steps', facts(['EUR 25000', 'EUR 25001']), 2],
  ['half of each limit', facts(['EUR 25000', 'USD 27500']), 1],
  ['split into currencies', facts(['EUR 25000', 'USD 27501']), 2],
  ['in a currency with no limit', facts(['GBP 1']), 2],
  ['swapped and then paid, which is the same money', facts(['USD 44000'], ['EUR 40000']), 1],
  ['only moved', facts([], ['EUR 50001']), 2],
  ['of an amount that cannot be priced', facts([undefined]), 2],
])('a plan %s', (_name, plan, required) => {
  expect(needOf({ approvals: 0, rules }, plan)).toEqual({
    required,
    groups: required === 2 ? ['cfo'] : [],
    verifiedOnly: false,
  });
});

test("every rule that fits applies, and so does the tenant's own number", () => {
  const plan = facts(['EUR 60000'], [], ['main', 'holding-de']);
  expect(needOf({ approvals: 3, rules }, plan)).toEqual({
    required: 3,
    groups: ['cfo'],
    verifiedOnly: true,
  });
});

const person = (groups, id) => ({ actor: { type: 'person', id: `${id}`, name: `${id}` }, groups });
const subsetsOf = (items) =>
  items.reduce((sets, item) => sets.concat(sets.map((set) => [...set, item])), [[]]);

test('what is missing, and whether it can be had, is what trying every set of people gives', () => {
  const groups = fc.subarray(['a', 'b', 'c']);
  const cases = fc.record({
    need: fc.record({ required: fc.nat(4), groups }),
    people: fc.array(groups, { maxLength: 6 }).map((all) => all.map(person)),
    given: fc.nat(3),
  });
  const property = fc.property(cases, ({ need, people, given }) => {
    const [counting, others] = [people.slice(0, given), people.slice(given)];
    const meets = (set) =>
      set.length >= need.required &&
      need.groups.every((group) => set.some((one) => one.groups.includes(group)));
    const ways = subsetsOf(others).filter((set) => meets([...counting, ...set]));
    const { satisfiable, missing, awaiting } = progressOf(need, counting, people);
    expect(satisfiable).toBe(ways.length > 0);
    if (!satisfiable) return;
    expect(missing).toBe(Math.min(...ways.map(({ length }) => length)));
    // Everybody on a shortest way is asked, and nobody whose approval would change nothing.
    const onShortest = ways.filter(({ length }) => length === missing).flat();
    for (const { actor } of onShortest) expect(awaiting).toContain(actor);
    for (const one of others.filter(({ actor }) => awaiting.includes(actor))) {
      const after = progressOf(need, [...counting, one], people);
      expect(
        after.missing < missing || one.groups.some((group) => need.groups.includes(group)),
      ).toBe(true);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
