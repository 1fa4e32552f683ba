import type { MailSettings } from '../platform/config/mail-settings.js';

/** By tenant, and then by address. */
type Links = Record<'sandbox' | 'controlled', Map<string, string>>;

const FIRST_PLAN = {
  creator: 'ops@example.com',
  steps: [{ type: 'swap', from: 'EUR', to: 'USD', amount: '100.00' }],
};

/**
 * It names the key's file and not the key, since this text often ends up in a log. The links are
 * printed, as each works once and for 15 minutes.
 */
export function welcomeText(
  url: string,
  keyFile: string,
  links: Links,
  mail: MailSettings | undefined,
): string {
  const mailbox =
    mail && 'folder' in mail ? `\nIts mail is not sent, but written to ${mail.folder}` : '';
  const quotedFile = `'${keyFile.replaceAll("'", "'\\''")}'`;
  return `
The CurrenciCombo sandbox is at ${url}, with its API reference at ${url}/docs
Its money and rates are samples, and its bank is simulated.${mailbox}
${signInText(links)}
Or create a plan through the API:

curl -i ${url}/api/plans \\
  -H "X-API-Key: $(cat ${quotedFile})" \\
  -H 'Idempotency-Key: my-first-plan' -H 'Content-Type: application/json' \\
  -d '${JSON.stringify(FIRST_PLAN)}'

`;
}

function signInText({ sandbox, controlled }: Links): string {
  const lines = (links: Map<string, string>, width: number): string =>
    [...links].map(([address, link]) => `  ${address.padEnd(width)}${link}\n`).join('');
  const others =
    controlled.size > 0
      ? `\nOr see approvals at work, in the tenant "controlled":\n\n${lines(controlled, 34)}`
      : '';
  return `
Open the console as one of its sample people. A link works once, and for 15 minutes:

${lines(sandbox, 24)}${others}
For another: npx currencicombo people link --tenant sandbox --email approver@example.com
`;
}
