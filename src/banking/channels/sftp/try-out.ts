import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { TransportError } from '../transport.js';
import { Pgp, type PgpKeyFiles } from './pgp.js';
import type { SftpSession } from './sftp-session.js';
import type { Folders } from './sftp-transport.js';
import { type SftpLogin, signIn } from './sign-in.js';
import { NO_SUCH_FILE, SftpError } from './ssh-link.js';

type Target = SftpLogin & PgpKeyFiles & Folders & { inbox: string };

/** Does all that sending and polling will, with an empty file whose name the bank leaves alone. */
export async function tryOut(target: Target): Promise<void> {
  await (await Pgp.load(target))?.requireUsable();
  const session = await signIn(target);
  try {
    await session.list(target.inbox).catch(explainMissing('inbox', target.inbox));
    await tryRenaming(session, target);
  } finally {
    await session.close();
  }
}

async function tryRenaming(session: SftpSession, { outbox, staging }: Folders): Promise<void> {
  const name = `currencicombo-test-${randomUUID()}`;
  const written = posix.join(staging ?? outbox, `${name}.1.part`);
  const renamed = posix.join(outbox, `${name}.2.part`);
  await session
    .write(written, Buffer.alloc(0))
    .catch(explainMissing(staging === null ? 'outbox' : 'staging folder', staging ?? outbox));
  try {
    await session.rename(written, renamed);
  } catch (error) {
    await session.remove(written).catch(() => undefined);
    // With no staging folder, the outbox has just been written to, so it cannot be what is missing.
    if (staging !== null) explainMissing('outbox', outbox)(error);
    throw error;
  }
  await session.remove(renamed);
}

function explainMissing(role: string, folder: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof SftpError) || error.status !== NO_SUCH_FILE) throw error;
    throw new TransportError(`The ${role} ${folder} is missing: there is no such folder.`);
  };
}
