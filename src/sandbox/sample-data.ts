import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { BankAccountEditor } from '../banking/accounts/bank-account-editor.js';
import { SYSTEM_ACTOR } from '../history/actor.js';
import { createApiKey, findCaller } from '../identity/api-keys.js';
import { hashToken } from '../identity/tokens.js';
import { MAIN_ACCOUNT, TREASURY_ACCOUNT } from '../ledger/accounts/account-name.js';
import { provisionTenant } from '../ledger/accounts/provision-tenant.js';
import { bookFunding } from '../ledger/fundings/fundings.js';
import type { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { KEY_SCOPES } from '../platform/http/access.js';
import { currentRates, replaceRates } from '../rates/rate-tables.js';

export const SANDBOX_TENANT = 'sandbox';

const OPENING_BALANCES = {
  [MAIN_ACCOUNT]: { EUR: '100000.00', USD: '100000.00', GBP: '100000.00', JPY: '10000000' },
  [TREASURY_ACCOUNT]: { EUR: '1000000.00', USD: '1000000.00', GBP: '1000000.00', JPY: '100000000' },
};

// Made-up round figures, not market data.
const SAMPLE_RATES = {
  USD: '1.15',
  GBP: '0.85',
  JPY: '170',
  CHF: '0.95',
  USDC: '1.15',
  USDT: '1.15',
  BTC: '0.0000125',
  ETH: '0.0004',
};

// The bank code of zeros belongs to no real bank.
const OWN_BANK_ACCOUNT = {
  name: 'Sandbox Treasury',
  IBAN: 'DE09000000000000000001',
  BIC: 'SIMUDEF0',
};

/** Funds the sandbox's tenant the first time, keeps a live key in the file, and returns the tenant's id. */
export async function seedSandbox(
  database: Database,
  keyFile: string,
  onNew: () => void,
): Promise<string> {
  const savedKey = existsSync(keyFile) ? readFileSync(keyFile, 'utf8').trim() : '';
  return database.transaction(async (tx) => {
    const tenantId = await provisionTenant(tx, SANDBOX_TENANT);
    if (!(await currentRates(tx, tenantId))) {
      await addSamples(tx, tenantId);
      onNew();
    }
    if (!(await findCaller(tx, hashToken(savedKey)))) {
      writeFileSync(`${keyFile}.new`, `${await createApiKey(tx, tenantId, KEY_SCOPES)}\n`, {
        mode: 0o600,
      });
      renameSync(`${keyFile}.new`, keyFile);
    }
    return tenantId;
  });
}

async function addSamples(tx: Transaction, tenantId: string): Promise<void> {
  for (const [account, balances] of Object.entries(OPENING_BALANCES)) {
    for (const [asset, amount] of Object.entries(balances)) {
      const reference = `sample-${account}-${asset}`;
      await bookFunding(tx, tenantId, { type: 'deposit', account, asset, amount, reference });
    }
  }
  for (const asset of Object.keys(OPENING_BALANCES.main)) {
    await new BankAccountEditor().setDefault(
      tx,
      { tenantId, actor: SYSTEM_ACTOR },
      asset,
      OWN_BANK_ACCOUNT,
    );
  }
  const rates = { base: 'EUR', rates: SAMPLE_RATES, asOf: new Date(), spreadBps: 0 };
  await replaceRates(tx, tenantId, { ...rates, source: 'sample' });
}
