import { listAll, pay, plan, swap, transfer } from '../support/requests.ts';
import { accepted, isAlreadyExecuted, isOnHold } from './answers.ts';
import { asAmount, fateOf, messageIdOf } from './book-keeping-bank.ts';
import { ACCOUNTS, LIMIT_CENTS, ratesAfter } from './group.ts';

/** Most pay nobody. Of the rest, one in five pays another company of the group, and one in five pays francs and needs an approval. */
function payoutsOf(random, company, [receiver], paysOneIn) {
  if (!random.oneIn(paysOneIn)) return [];
  const [kind, cents] = [random.below(5), 1 + random.below(9999)];
  if (kind === 0) return [{ cents: LIMIT_CENTS + cents, more: { asset: 'CHF', fromAsset: 'EUR' } }];
  if (kind === 1 && company !== receiver)
    return [
      {
        cents,
        to: receiver.accounts[0],
        more: { beneficiary: { name: receiver.name, IBAN: receiver.bank.IBAN } },
      },
    ];
  return random.oneIn(2) ? [{ cents }] : [{ cents }, { cents: 1 + random.below(9999) }];
}

/** Creates and executes one plan, and says what it must have done to the balances. */
export async function operate(fleet, { post, send }, name, random, paysOneIn) {
  const { companies, approvers, counts } = fleet;
  const company = random.pick(companies);
  const account = random.pick(company.accounts);
  const payee = random.pick(ACCOUNTS.filter((other) => other !== account));
  const [swapped, payouts] = [
    1 + random.below(9999),
    payoutsOf(random, company, companies, paysOneIn),
  ];
  const steps = [
    swap('GBP', 'USD', { amount: asAmount(swapped) }),
    transfer({ step: 0 }, 'USD', payee),
    ...payouts.map(({ cents, more }) => pay(asAmount(cents), 'EUR', more)),
  ];
  const key = { key: name };
  const { planId, planHash } = await post([
    '/api/plans',
    plan(steps, { creator: name, account }),
    key,
  ]);

  const needsApproval = payouts.some(({ cents }) => cents > LIMIT_CENTS);
  let approvals = 0;
  async function approve() {
    if (!needsApproval) throw new Error('A small plan was asked for an approval');
    counts['approvals given again'] += Number(approvals++ > 0);
    const path = `/api/plans/${planId}/approve`;
    const [answer] = (await send(path, { planHash }, { headers: random.pick(approvers) })).answers;
    if (!isAlreadyExecuted(answer) && !isOnHold(answer)) accepted(path, answer);
    if (approvals > 1 || random.oneIn(2)) return;
    const rates = { base: 'EUR', rates: ratesAfter(++counts['changes of rates']) };
    accepted('/api/rates', (await send('/api/rates', rates, { method: 'put' })).answers[0]);
  }
  const { executionId, payments } = await post(
    [`/api/plans/${planId}/execute`, undefined, key],
    approve,
  );

  const paid = payouts.filter(({ cents }) => fateOf(cents) === 'settled');
  counts['converted payments, each approved'] += Number(needsApproval);
  counts['payments within the group'] += paid.filter(({ to }) => to).length;
  return {
    planId,
    executionId,
    needsApproval,
    converted: needsApproval && { account, bank: company.bank, cents: payouts[0].cents },
    pays: payouts.length > 0,
    messageId: payments?.[0] && messageIdOf(payments[0].fileId),
    effects: [
      [`${account} GBP`, -swapped],
      [`${payee} USD`, 2 * swapped],
      ...paid.flatMap(({ cents, to }) => [
        [`${account} EUR`, -cents],
        ...(to ? [[`${to} EUR`, cents]] : []),
      ]),
    ],
  };
}

/** The ledger keeps what a conversion reserved, at either rate. What the bank took beyond that stays open on its line. */
export async function allowForRates(api, operations) {
  for (const { planId, converted, effects } of operations) {
    if (!converted || fateOf(converted.cents) === 'rejected') continue;
    const { account, bank, cents } = converted;
    const [{ debit }] = await listAll(api, `/api/payments?planId=${planId}`);
    const saved = debit.amount === asAmount(cents) ? 0 : cents - Math.ceil((cents * 100) / 103);
    effects.push([`${account} EUR`, saved]);
    bank.injectedCents -= saved;
  }
}
