import type { Middleware } from 'openapi-fetch';
import type { Plan, Schemas } from './types';

type Party = Schemas['BeneficiaryView'];

const WITHHELD: Party = { name: 'Confidential' };

/** A payroll's payee is null for most people. Every page gets a stand-in with no account, so that none has to ask. */
export function parseAnswer(json: string): unknown {
  return JSON.parse(json, (name, value: unknown) =>
    name === 'beneficiary' && value === null ? WITHHELD : value,
  );
}

export function isWithheld({ IBAN, accountNumber }: Party): boolean {
  return !IBAN && !accountNumber;
}

export function hasWithheldPayees({ steps }: Plan): boolean {
  return steps.some((step) => step.type === 'pay' && isWithheld(step.beneficiary));
}

export const STAND_IN_PAYEES: Middleware = {
  async onResponse({ response }) {
    const json = response.headers.get('content-type')?.includes('json')
      ? await response.clone().text()
      : '';
    return json.includes('"beneficiary":null')
      ? new Response(JSON.stringify(parseAnswer(json)), response)
      : undefined;
  },
};
