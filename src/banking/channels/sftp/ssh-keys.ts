import { hash } from 'node:crypto';
import { NEEDS_PASSPHRASE, keyFault, readKeyFile } from './key-file.js';

/** As `ssh-keygen -l` shows it. */
export function fingerprintOf(publicKey: Buffer): string {
  return `SHA256:${hash('sha256', publicKey, 'base64').replace(/=$/, '')}`;
}

/** The fingerprint as `fingerprintOf` would write it, if the text is one. */
export function parseFingerprint(text: string): string | undefined {
  const digest = /^SHA256:\s*([a-z\d+/]{43})=?$/i.exec(text.trim())?.[1];
  return digest && `SHA256:${digest}`;
}

/** The file's bytes, once they are known to be a private key that can be used unattended. */
export async function readSshKey(path: string): Promise<Buffer> {
  const bytes = await readKeyFile(path);
  const { default: ssh2 } = await import('ssh2');
  const key = ssh2.utils.parseKey(bytes);
  if (key instanceof Error || !key) {
    const isLocked = /passphrase/.test(String(key)) || bytes.includes('ENCRYPTED');
    throw keyFault(path, isLocked ? NEEDS_PASSPHRASE : "is not a private key in OpenSSH's format");
  }
  if (!key.isPrivateKey()) throw keyFault(path, 'is a public key, not the private one');
  return bytes;
}
