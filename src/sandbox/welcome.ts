const FIRST_PLAN = {
  creator: 'ops@example.com',
  steps: [{ type: 'swap', from: 'EUR', to: 'USD', amount: '100.00' }],
};

/** It names the key's file and not the key, since this text often ends up in a log. */
export function welcomeText(url: string, keyFile: string): string {
  const quotedFile = `'${keyFile.replaceAll("'", "'\\''")}'`;
  return `
The CurrenciCombo sandbox is at ${url}, with its API reference at ${url}/docs
Its money and rates are samples, and its bank is simulated. Create a plan:

curl -i ${url}/api/plans \\
  -H "X-API-Key: $(cat ${quotedFile})" \\
  -H 'Idempotency-Key: my-first-plan' -H 'Content-Type: application/json' \\
  -d '${JSON.stringify(FIRST_PLAN)}'

`;
}
