import { TREASURY_ACCOUNT } from '../../ledger/accounts/account-name.js';
import { HOLDING, SALES, TRADING } from './sample-companies.js';

export interface SamplePlan {
  account: string;
  reference: string;
  steps: object[];
  categoryPurpose?: string;
  executionDate?: string;
}

export const SUPPLIERS = {
  logistics: { name: 'Example Logistics GmbH', IBAN: 'DE41000000000000000201' },
  packaging: { name: 'Example Packaging AG', IBAN: 'DE14000000000000000202' },
  software: { name: 'Example Software BV', IBAN: 'NL31SIMU0000000301' },
  property: { name: 'Example Property KG', IBAN: 'DE84000000000000000203' },
  energy: { name: 'Example Energy SE', IBAN: 'DE57000000000000000204' },
  // The simulated bank rejects this account as closed, and stays silent about the next.
  printing: { name: 'Example Printing GmbH', IBAN: 'DE79000000000000000002' },
  tooling: { name: 'Example Tooling GmbH', IBAN: 'DE25000000000000000004' },
};

export function euros(beneficiary: object, amount: string, remittance: string): object {
  return { type: 'pay', asset: 'EUR', amount, beneficiary, remittance };
}

export const LAST_SUPPLIER_RUN: SamplePlan = {
  account: HOLDING.account,
  reference: 'Suppliers, last run',
  steps: [
    euros(SUPPLIERS.logistics, '18420.00', 'Invoice 20418'),
    euros(SUPPLIERS.packaging, '7315.80', 'Invoice P-7731'),
    euros(SUPPLIERS.software, '2380.00', 'Licence 2291'),
    euros(SUPPLIERS.property, '12500.00', 'Office rent'),
    euros(SUPPLIERS.printing, '864.20', 'Invoice 1180'),
    euros(SUPPLIERS.tooling, '5940.00', 'Order 5521'),
    euros(SUPPLIERS.tooling, '1275.50', 'Order 5530'),
  ],
};

/** Against the last run it has a changed account, a repeated invoice, a new supplier, and an invoice that the bank rejected. */
export const NEXT_SUPPLIER_RUN: SamplePlan = {
  account: HOLDING.account,
  reference: 'Suppliers, this week',
  steps: [
    euros(SUPPLIERS.logistics, '21760.00', 'Invoice 20502'),
    euros({ ...SUPPLIERS.packaging, IBAN: 'DE30000000000000000205' }, '9118.40', 'Invoice P-7790'),
    euros(SUPPLIERS.software, '2380.00', 'Licence 2291'),
    euros(SUPPLIERS.energy, '4206.15', 'Contract 88120'),
    euros(SUPPLIERS.printing, '864.20', 'Invoice 1180'),
  ],
};

/** The approver turns it down, as its amount is a hundred times the rent. */
export const MISTYPED_RENT: SamplePlan = {
  account: HOLDING.account,
  reference: 'Rent, next month',
  steps: [euros(SUPPLIERS.property, '1250000.00', 'Office rent')],
};

export const PAYROLL: SamplePlan = {
  account: TRADING.account,
  reference: 'Payroll, UK',
  categoryPurpose: 'SALA',
  steps: ['3850.00', '3120.45', '2975.10', '4410.00'].map((amount, index) => ({
    type: 'pay',
    asset: 'GBP',
    amount,
    beneficiary: {
      name: `Employee ${index + 1}`,
      accountNumber: `0000040${index}`,
      sortCode: '000001',
    },
    remittance: 'Salary',
  })),
};

export const US_VENDORS: SamplePlan = {
  account: SALES.account,
  reference: 'Vendors, US',
  steps: [
    ['Example Freight LLC', '14900.00', 'Bill 3307'],
    ['Example Media Inc', '6250.00', 'Campaign 12'],
  ].map(([name, amount, remittance], index) => ({
    type: 'pay',
    asset: 'USD',
    amount,
    beneficiary: { name, accountNumber: `00000050${index}`, routingNumber: '123456780' },
    remittance,
  })),
};

export const GROUP_LOAN: SamplePlan = {
  account: TRADING.account,
  reference: 'Loan for the new warehouse',
  steps: [
    {
      type: 'borrow',
      asset: 'EUR',
      amount: '50000.00',
      from: TREASURY_ACCOUNT,
      collateral: { asset: 'GBP', amount: '80000.00' },
    },
    { type: 'swap', from: 'EUR', to: 'GBP', amount: { step: 0 }, minRecv: '42000.00' },
  ],
};

/** It leaves the euro account, and the bank converts. */
export const DOLLAR_INVOICE: SamplePlan = {
  account: HOLDING.account,
  reference: 'Invoice in dollars',
  steps: [
    {
      type: 'pay',
      asset: 'USD',
      amount: '11500.00',
      fromAsset: 'EUR',
      maxSpend: '10200.00',
      beneficiary: {
        name: 'Example Cloud Inc',
        accountNumber: '000000601',
        BIC: 'SIMUUS30',
        address: { town: 'Austin', state: 'TX', country: 'US' },
      },
      remittance: 'Invoice C-4410',
    },
  ],
};
