import { join } from 'node:path';
import { Environment } from './environment.js';
import { OperatorError } from './operator-error.js';
// An address, alone or in angle brackets after a name.
const SENDER =
  /^(?:"?(?<name>[^"<>\p{C}]*?)"?\s*<(?=.*>$))?(?<address>[^\s@,;<>"\p{C}]+@[^\s@,;<>"\p{C}]+)(?:(?<=<.*)>)?$/u;

export type MailSettings = { from: { name: string; address: string } } & (
  { smtpUrl: string } | { folder: string }
);

/** Without a server of its own, the sandbox keeps its mail as files. */
export function readMail(env: Environment, dataDir: string): MailSettings | undefined {
  const [smtpUrl, sender] = [env.url('SMTP_URL', ['smtp', 'smtps']), env.text('MAIL_FROM')];
  const { name, address } = SENDER.exec(sender ?? 'sandbox@example.com')?.groups ?? {};
  if (!address)
    throw new OperatorError(
      'MAIL_FROM must be one address, such as payments@example.com or Payments <payments@example.com>.',
    );
  const from = { name: name || 'CurrenciCombo', address };
  if (smtpUrl && !URL.parse(smtpUrl)?.hostname)
    throw new OperatorError('SMTP_URL must name a host, as smtp://mail.example.com:587 does.');
  if (smtpUrl && sender) return { from, smtpUrl };
  if (!smtpUrl && env.text('DATABASE_URL') === undefined)
    return { from, folder: join(dataDir, 'mail') };
  if (smtpUrl || sender) throw new OperatorError('Set both SMTP_URL and MAIL_FROM, or neither.');
  if (env.flag('MAIL_SIGN_IN'))
    throw new OperatorError('MAIL_SIGN_IN needs SMTP_URL and MAIL_FROM.');
  return undefined;
}
