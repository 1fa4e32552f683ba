import type { Address } from '../../parties/party.js';

// All made up. No real bank has these bank codes.

export interface Company {
  account: string;
  asset: string;
  capital: string;
  bank: {
    name: string;
    IBAN?: string;
    accountNumber?: string;
    routingNumber?: string;
    BIC?: string;
    timeZone: string;
    address: Address;
  };
}

export const HOLDING: Company = {
  account: 'holding-de',
  asset: 'EUR',
  capital: '480000.00',
  bank: {
    name: 'Sample Holding GmbH',
    IBAN: 'DE25000000000000000101',
    BIC: 'SIMUDEF0',
    timeZone: 'Europe/Berlin',
    address: { town: 'Berlin', country: 'DE' },
  },
};

export const TRADING: Company = {
  account: 'trading-uk',
  asset: 'GBP',
  capital: '215000.00',
  bank: {
    name: 'Sample Trading Ltd',
    IBAN: 'GB66SIMU00000000000102',
    BIC: 'SIMUGB20',
    timeZone: 'Europe/London',
    address: { town: 'London', country: 'GB' },
  },
};

export const SALES: Company = {
  account: 'sales-us',
  asset: 'USD',
  capital: '326000.00',
  bank: {
    name: 'Sample Sales Inc',
    accountNumber: '000000103',
    routingNumber: '123456780',
    timeZone: 'America/New_York',
    address: { town: 'New York', state: 'NY', country: 'US' },
  },
};
