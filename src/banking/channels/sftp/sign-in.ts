import type { ServerHostKeyAlgorithm, SFTPWrapper } from 'ssh2';
import { DEFAULT_LEASE_SECONDS } from '../../../platform/config/settings.js';
import { TransportError } from '../transport.js';
import { SftpSession } from './sftp-session.js';
import { fingerprintOf, readSshKey } from './ssh-keys.js';
import { SftpError, SshLink } from './ssh-link.js';

export interface SftpLogin {
  host: string;
  port: number;
  username: string;
  keyFile: string;
  /** The fingerprint of the only host key that is signed in to. */
  hostKey: string;
}

const ALGORITHMS_BY_KEY_TYPE = new Map<string, ServerHostKeyAlgorithm[]>([
  ['ssh-ed25519', ['ssh-ed25519']],
  ['ecdsa-sha2-nistp256', ['ecdsa-sha2-nistp256']],
  ['ecdsa-sha2-nistp384', ['ecdsa-sha2-nistp384']],
  ['ecdsa-sha2-nistp521', ['ecdsa-sha2-nistp521']],
  ['ssh-rsa', ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa']],
]);

/** Saves asking again for each kind of key, once a fingerprint's kind has been seen. */
const keyTypeByFingerprint = new Map<string, string>();

/**
 * A server has a host key of each of several kinds and shows one at a time, and a fingerprint does
 * not tell its kind. So after a mismatch the others are asked for. None but the right one gets a login.
 */
export async function signIn(
  login: SftpLogin,
  timeoutSeconds = DEFAULT_LEASE_SECONDS,
): Promise<SftpSession> {
  const privateKey = await readSshKey(login.keyFile);
  const wrongKeys = new Map<string, string>();
  for (;;) {
    const seenBefore = wrongKeys.size;
    try {
      return await openSession(login, privateKey, wrongKeys, timeoutSeconds);
    } catch (error) {
      if (!(error instanceof SftpError)) throw error;
      if (error.level === 'client-authentication') {
        throw new TransportError(
          `The server refused the login of ${login.username} with the key ${login.keyFile}: authentication failed.`,
        );
      }
      if (wrongKeys.size === 0) throw error;
      if (wrongKeys.size > seenBefore && wrongKeys.size < ALGORITHMS_BY_KEY_TYPE.size) continue;
      const shown = [...wrongKeys].map(([type, fingerprint]) => `${fingerprint} (${type})`);
      throw new TransportError(
        `The server's host key is ${shown.join(' or ')}, not ${login.hostKey}, so it was not signed in to.`,
      );
    }
  }
}

async function openSession(
  { host, port, username, hostKey }: SftpLogin,
  privateKey: Buffer,
  wrongKeys: Map<string, string>,
  timeoutSeconds: number,
): Promise<SftpSession> {
  const { default: ssh2 } = await import('ssh2');
  const link = new SshLink(new ssh2.Client(), host, port, timeoutSeconds);

  // Must not be async: ssh2 takes a promise for a yes.
  function hostVerifier(key: Buffer): boolean {
    const [type, fingerprint] = [keyTypeOf(key), fingerprintOf(key)];
    if (fingerprint !== hostKey) {
      wrongKeys.set(type, fingerprint);
      return false;
    }
    wrongKeys.clear();
    keyTypeByFingerprint.set(hostKey, type);
    return true;
  }

  const algorithms = { serverHostKey: algorithmsToOffer(hostKey, wrongKeys) };
  try {
    await link.step(`connect to ${host} on port ${port}`, (done) =>
      link.client
        .once('ready', done)
        .connect({ sock: link.socket, username, privateKey, hostVerifier, algorithms }),
    );
    const sftp = await link.step<SFTPWrapper>('start SFTP', (done) => link.client.sftp(done));
    return new SftpSession(link, sftp);
  } catch (error) {
    await link.close();
    throw error;
  }
}

function algorithmsToOffer(
  hostKey: string,
  wrongKeys: Map<string, string>,
): ServerHostKeyAlgorithm[] {
  const known = keyTypeByFingerprint.get(hostKey) ?? [];
  const types = new Set([known, ...ALGORITHMS_BY_KEY_TYPE.keys()].flat());
  return [...types]
    .filter((type) => !wrongKeys.has(type))
    .flatMap((type) => ALGORITHMS_BY_KEY_TYPE.get(type) ?? []);
}

/** A key begins with the name of its kind. */
function keyTypeOf(key: Buffer): string {
  const types = [...ALGORITHMS_BY_KEY_TYPE.keys()];
  return types.find((type) => key.indexOf(type) === Uint32Array.BYTES_PER_ELEMENT) ?? 'unknown';
}
