import { FieldFault } from '../../api/errors';
import { randomId } from '../../api/open-keys';
import type { Schemas, Step } from '../../api/types';
import { asTyped, readAmount } from '../../format/typed-amount';
import {
  BLANK_PARTY,
  type TypedParty,
  asTypedParty,
  partyFieldAt,
  readParty,
} from '../../forms/party';
import { isSame } from '../../forms/subject';

type PayStep = Schemas['PayStep'];
type StepAmount = PayStep['amount'];
export type TypedAmount = Pick<TypedStep, 'amount' | 'source'>;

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
  /** Which side of a swap `amount` fixes. `limit` bounds the other, or in a deal is what is bought. */
  side: 'sell' | 'buy' | 'deal';
  limit: string;
  deal: string;
  /** Of a payment that the bank converts. `limit` bounds its cost. */
  fromAsset: string;
  /** What a loan pledges, or a repayment releases. */
  security: { asset: string; amount: string; source: string };
  beneficiary: TypedParty;
  remittance: string;
  creditorReference: string;
  reference: string;
  code: string;
  purpose: string;
  priority: NonNullable<PayStep['priority']> | '';
  chargeBearer: NonNullable<PayStep['chargeBearer']> | '';
  /** Of a step that comes from an earlier plan: what the form has no field for. */
  earlier?: Pick<PayStep, 'beneficiary' | 'row'>;
}

export function blankStep(type: Step['type'], asset = ''): TypedStep {
  return {
    id: randomId(),
    type,
    asset,
    amount: '',
    source: '',
    from: type === 'borrow' ? 'treasury' : '',
    to: type === 'repay' ? 'treasury' : '',
    side: 'sell',
    limit: '',
    deal: '',
    fromAsset: '',
    security: { asset: '', amount: '', source: '' },
    beneficiary: BLANK_PARTY,
    remittance: '',
    creditorReference: '',
    reference: '',
    code: '',
    purpose: '',
    priority: '',
    chargeBearer: '',
  };
}

export function readStep(typed: TypedStep, index: number, steps: TypedStep[]): Step {
  const { type, asset, from, to, earlier } = typed;
  const at = `steps.${index}.`;
  const amountIn = (given: TypedAmount, path: string): StepAmount => {
    const source = steps.findIndex(({ id }) => id === given.source);
    return source >= 0 ? { step: source } : readAmount(given.amount, `${at}${path}`);
  };
  const amount = amountIn(typed, 'amount');
  const security = Object.values(typed.security).some(Boolean)
    ? { asset: typed.security.asset, amount: amountIn(typed.security, 'security.amount') }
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
      if (typed.side === 'deal') {
        if (!typed.deal.trim()) throw new FieldFault(`${at}deal`, 'is required');
        return {
          type,
          from,
          to,
          amount: readAmount(typed.amount, `${at}amount`),
          buyAmount: limit,
          deal: typed.deal,
        };
      }
      return typed.side === 'sell'
        ? { type, from, to, amount, minRecv: limit }
        : { type, from, to, buyAmount: amount, maxSpend: limit };
    }
    case 'pay':
      return {
        type,
        asset,
        amount,
        beneficiary:
          earlier && isSame(asTypedParty(earlier.beneficiary), typed.beneficiary)
            ? earlier.beneficiary
            : readParty(typed.beneficiary),
        ...(isConverted(typed) && {
          fromAsset: typed.fromAsset,
          maxSpend: readAmount(typed.limit, `${at}limit`),
        }),
        row: earlier?.row,
        remittance: typed.remittance,
        creditorReference: typed.creditorReference,
        reference: typed.reference,
        code: typed.code,
        purpose: typed.purpose,
        priority: typed.priority || undefined,
        chargeBearer: typed.chargeBearer || undefined,
      };
  }
}

/** The reverse. Its id is its place in the plan. */
export function asTypedStep(step: Step, index: number): TypedStep {
  const given = step.type === 'swap' ? (step.amount ?? step.buyAmount) : step.amount;
  const common = {
    ...blankStep(step.type, step.asset),
    id: String(index),
    ...asTypedAmount(given),
  };
  const security = (money?: Schemas['AssetAmountDto']): TypedStep['security'] => ({
    asset: money?.asset ?? '',
    ...asTypedAmount(money?.amount),
  });
  switch (step.type) {
    case 'transfer':
      return { ...common, to: step.to };
    case 'borrow':
      return { ...common, from: step.from ?? common.from, security: security(step.collateral) };
    case 'repay':
      return { ...common, to: step.to ?? common.to, security: security(step.release) };
    case 'swap': {
      const { from, to, amount, buyAmount, minRecv, maxSpend, deal } = step;
      if (deal)
        return { ...common, from, to, side: 'deal', deal, limit: asTypedAmount(buyAmount).amount };
      return {
        ...common,
        from,
        to,
        side: amount === undefined ? 'buy' : 'sell',
        limit: asTypedAmount(minRecv ?? maxSpend).amount,
      };
    }
    case 'pay': {
      const {
        beneficiary,
        row,
        remittance = '',
        creditorReference = '',
        reference = '',
        code = '',
        purpose = '',
        priority = '',
        chargeBearer = '',
      } = step;
      const texts = { remittance, creditorReference, reference, code, purpose };
      return {
        ...common,
        ...texts,
        fromAsset: step.fromAsset ?? '',
        limit: asTypedAmount(step.maxSpend).amount,
        priority,
        chargeBearer,
        beneficiary: asTypedParty(beneficiary),
        earlier: { beneficiary, row },
      };
    }
  }
}

function asTypedAmount(given: StepAmount = ''): TypedAmount {
  return typeof given === 'object'
    ? { amount: '', source: String(given.step) }
    : { amount: asTyped(String(given)), source: '' };
}

export function takesResultOf({ source, security }: TypedStep, { id }: TypedStep): boolean {
  return source === id || security.source === id;
}

/** Where it took the other step's result, it is left with an amount to type. */
export function withoutResultOf(step: TypedStep, { id }: TypedStep): TypedStep {
  const cut = <Amount extends TypedAmount>(amount: Amount): Amount =>
    amount.source === id ? { ...amount, source: '' } : amount;
  return { ...cut(step), security: cut(step.security) };
}

export function isConverted({ asset, fromAsset }: TypedStep): boolean {
  return Boolean(fromAsset) && fromAsset !== asset;
}

/** The currency of the step's result. */
export function resultAssetOf({ type, to, asset }: TypedStep): string {
  return type === 'swap' ? to : asset;
}

/** The form's field for a path of the request. */
export function stepFieldAt(path: string, steps: TypedStep[]): string {
  const step = steps[Number(/^steps\.(\d+)/.exec(path)?.[1])];
  if (!step) return path;
  return partyFieldAt(path, step.beneficiary)
    .replace(/\.beneficiary$/, '.beneficiary.name')
    .replace(step.side === 'deal' ? /\.buyAmount$/ : /\.(minRecv|maxSpend)$/, '.limit')
    .replace(/\.(collateral|release)\./, '.security.')
    .replace(/(\d)\.(amount|buyAmount)(\.step)?$/, step.source ? '$1.source' : '$1.amount');
}
