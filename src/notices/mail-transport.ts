import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import nodemailer from 'nodemailer';
import type { MailSettings } from '../platform/config/mail-settings.js';
import { newId } from '../platform/database/ids.js';
import type { Mail } from './notice-words.js';

const TIMEOUT_MS = 10_000;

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
  const { protocol, searchParams } = new URL(settings.smtpUrl);
  const smtp = nodemailer.createTransport({
    url: settings.smtpUrl,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    dnsTimeout: TIMEOUT_MS,
    // Where TLS is not required, a certificate that cannot be checked is no worse than none.
    tls: { rejectUnauthorized: protocol === 'smtps:' || searchParams.get('requireTLS') === 'true' },
  });
  return async (to, mail) => void (await smtp.sendMail(message(to, mail)));
}

/** A reader never finds half a file. It may hold a sign-in link, so it is its owner's alone. */
async function keep(folder: string, bytes: Buffer): Promise<void> {
  const file = join(folder, newId());
  await mkdir(folder, { recursive: true });
  await writeFile(file, bytes, { mode: 0o600 });
  await rename(file, `${file}.eml`);
}
