const creator = 'ops@example.com';

/** Shown in Swagger UI. Each can be created and executed in the sandbox as it is. */
export const PLAN_EXAMPLES = {
  'Swap, then pay': {
    value: {
      creator,
      steps: [
        { type: 'swap', from: 'USD', to: 'EUR', amount: '500.00', minRecv: '400.00' },
        {
          type: 'pay',
          asset: 'EUR',
          amount: { step: 0 },
          beneficiary: { name: 'Example GmbH', IBAN: 'DE89 3704 0044 0532 0130 00' },
          remittance: 'Invoice 2041',
        },
      ],
    },
  },
  Transfer: {
    value: {
      creator,
      steps: [{ type: 'transfer', asset: 'EUR', amount: '25.00', to: 'treasury' }],
    },
  },
  'Borrow, then repay': {
    value: {
      creator,
      steps: [
        {
          type: 'borrow',
          asset: 'USD',
          amount: '500',
          collateral: { asset: 'GBP', amount: '800' },
        },
        {
          type: 'repay',
          asset: 'USD',
          amount: { step: 0 },
          release: { asset: 'GBP', amount: '800' },
        },
      ],
    },
  },
};
