import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import nodemailer from 'nodemailer';
import { parseConnectionUrl } from 'nodemailer/lib/shared';
import type { MailSettings } from '../platform/config/mail-settings.js';
import { newId } from '../platform/database/ids.js';
import type { Mail } from './notice-words.js';

const TIMEOUT_MS = 10_000;
// A server may scan a mail before it answers, and giving up then would send it twice.
const ANSWER_TIMEOUT_MS = 30_000;

/** Resolves once the mail has been taken. */
export type SendMail = (to: string, mail: Mail) => Promise<void>;

export function mailTransport(settings: MailSettings): SendMail {
  const headers = { 'Auto-Submitted': 'auto-generated' };
  const message = (to: string, mail: Mail): object => ({
    ...mail,
    from: settings.from,
    to: { name: '', address: to },
    headers,
  });
  if ('folder' in settings) {
    const writer = nodemailer.createTransport({
      streamTransport: true,
      buffer: true,
      newline: 'windows',
    });
    return async (to, mail) =>
      keep(settings.folder, (await writer.sendMail(message(to, mail))).message as Buffer);
  }
  const smtp = nodemailer.createTransport({
    ...tlsOptionsOf(settings.smtpUrl),
    url: settings.smtpUrl,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: ANSWER_TIMEOUT_MS,
    dnsTimeout: TIMEOUT_MS,
  });
  return async (to, mail) => void (await smtp.sendMail(message(to, mail)));
}

/** A password leaves this machine only under checked TLS, unless the address says otherwise. */
export function tlsOptionsOf(url: string): {
  requireTLS: boolean;
  opportunisticTLS: boolean;
  tls: { rejectUnauthorized: boolean };
} {
  const { host = '', secure, auth, requireTLS: asked } = parseConnectionUrl(url);
  const isLocal = /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  const requireTLS = Boolean(asked ?? (auth && !isLocal));
  const isRequired = requireTLS || Boolean(secure);
  // Where TLS is not required, a certificate that cannot be checked is no worse than none.
  return { requireTLS, opportunisticTLS: !isRequired, tls: { rejectUnauthorized: isRequired } };
}

/** A reader never finds half a file. It may hold a sign-in link, so it is its owner's alone. */
async function keep(folder: string, bytes: Buffer): Promise<void> {
  const file = join(folder, newId());
  await mkdir(folder, { recursive: true });
  await writeFile(file, bytes, { mode: 0o600 });
  await rename(file, `${file}.eml`);
}
