import type { Schemas, Step } from '../../api/types';
import { readAmount } from '../../format/typed-amount';
import { BLANK_PARTY, type TypedParty, partyFieldAt, readParty } from '../../forms/party';

type PayStep = Schemas['PayStep'];

/** A step as it is typed. It has every type's fields, and its type says which are read. */
export interface TypedStep {
  /** Stays the same when steps before it are removed. */
  id: string;
  type: Step['type'];
  asset: string;
  amount: string;
  /** The id of the earlier step whose result stands in for `amount`. */
  source: string;
  from: string;
  to: string;
  /** Which side of a swap `amount` fixes. `limit` bounds the other. */
  side: 'sell' | 'buy';
  limit: string;
  /** What a loan pledges, or a repayment releases. */
  security: { asset: string; amount: string };
  beneficiary: TypedParty;
  remittance: string;
  creditorReference: string;
  reference: string;
  purpose: string;
  priority: NonNullable<PayStep['priority']> | '';
  chargeBearer: NonNullable<PayStep['chargeBearer']> | '';
}

export function blankStep(type: Step['type'], asset = ''): TypedStep {
  return {
    id: String(crypto.getRandomValues(new Uint32Array(1))[0]),
    type,
    asset,
    amount: '',
    source: '',
    from: type === 'borrow' ? 'treasury' : '',
    to: type === 'repay' ? 'treasury' : '',
    side: 'sell',
    limit: '',
    security: { asset: '', amount: '' },
    beneficiary: BLANK_PARTY,
    remittance: '',
    creditorReference: '',
    reference: '',
    purpose: '',
    priority: '',
    chargeBearer: '',
  };
}

export function readStep(typed: TypedStep, index: number, steps: TypedStep[]): Step {
  const { type, asset, from, to } = typed;
  const at = `steps.${index}.`;
  const source = steps.findIndex(({ id }) => id === typed.source);
  const amount = source >= 0 ? { step: source } : readAmount(typed.amount, `${at}amount`);
  const security =
    typed.security.asset || typed.security.amount
      ? { ...typed.security, amount: readAmount(typed.security.amount, `${at}security.amount`) }
      : undefined;

  switch (type) {
    case 'transfer':
      return { type, asset, amount, to };
    case 'borrow':
      return { type, asset, amount, from, collateral: security };
    case 'repay':
      return { type, asset, amount, to, release: security };
    case 'swap': {
      const limit = readAmount(typed.limit, `${at}limit`);
      return typed.side === 'sell'
        ? { type, from, to, amount, minRecv: limit }
        : { type, from, to, buyAmount: amount, maxSpend: limit };
    }
    case 'pay':
      return {
        type,
        asset,
        amount,
        beneficiary: readParty(typed.beneficiary),
        remittance: typed.remittance,
        creditorReference: typed.creditorReference,
        reference: typed.reference,
        purpose: typed.purpose,
        priority: typed.priority || undefined,
        chargeBearer: typed.chargeBearer || undefined,
      };
  }
}

/** The form's field for a path of the request. */
export function stepFieldAt(path: string, steps: TypedStep[]): string {
  const step = steps[Number(/^steps\.(\d+)/.exec(path)?.[1])];
  if (!step) return path;
  return partyFieldAt(path, step.beneficiary)
    .replace(/\.beneficiary$/, '.beneficiary.name')
    .replace(/\.(minRecv|maxSpend)$/, '.limit')
    .replace(/\.(collateral|release)\./, '.security.')
    .replace(/(\d)\.(amount|buyAmount)(\.step)?$/, step.source ? '$1.source' : '$1.amount');
}
