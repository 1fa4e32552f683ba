import { hash } from 'node:crypto';
import type { Key, PrivateKey } from 'openpgp';
import { TransportError } from '../transport.js';
import { NEEDS_PASSPHRASE, keyFault, readKeyFile } from './key-file.js';

// A signature from a bank whose clock is ahead would otherwise be refused as made in the future.
const CLOCK_TOLERANCE_MS = 3_600_000;

// Banks' older tools make keys with no usage flags, and encrypt to a primary key that is marked for signing.
// The second is unsafe only where a sender learns whether decrypting failed, which no bank does here.
const LENIENCE = { allowMissingKeyFlags: true, allowInsecureDecryptionWithSigningKeys: true };

export interface PgpKeyFiles {
  bankPgpKeyFile: string | null;
  ownPgpKeyFile: string | null;
}

/** The keys of one connection. While a key is being replaced, a file may hold the old and the new. */
export class Pgp {
  private constructor(
    private readonly bankKeys: Key[],
    private readonly ownKeys: PrivateKey[],
    /** Changes whenever either key file does. */
    readonly version: string,
  ) {}

  /** Undefined for a connection without PGP. */
  static async load({ bankPgpKeyFile, ownPgpKeyFile }: PgpKeyFiles): Promise<Pgp | undefined> {
    if (bankPgpKeyFile === null || ownPgpKeyFile === null) return undefined;
    const [bankKeys, ownKeys] = [await readKeys(bankPgpKeyFile), await readKeys(ownPgpKeyFile)];
    if (!ownKeys.every((key) => key.isPrivate())) {
      throw keyFault(ownPgpKeyFile, 'is a public PGP key, not the private one');
    }
    if (!ownKeys.every((key) => key.isDecrypted())) throw keyFault(ownPgpKeyFile, NEEDS_PASSPHRASE);
    const publicParts = [...bankKeys, ...ownKeys].map((key) => key.toPublic().write());
    return new Pgp(bankKeys, ownKeys, hash('sha256', Buffer.concat(publicParts)));
  }

  /** Throws unless a file could be sealed now, which an expired or revoked key prevents. */
  async requireUsable(): Promise<void> {
    await this.seal(Buffer.alloc(0));
  }

  /** Signs with our newest key that can sign, and encrypts to the bank's newest that can encrypt. */
  async seal(bytes: Buffer): Promise<Buffer> {
    const openpgp = await import('openpgp');
    const config = { ...openpgp.config, ...LENIENCE };
    try {
      const sealed: unknown = await openpgp.encrypt({
        message: await openpgp.createMessage({ binary: bytes }),
        encryptionKeys: await firstUsable(this.bankKeys, (key) =>
          key.getEncryptionKey(undefined, undefined, undefined, config),
        ),
        signingKeys: await firstUsable(this.ownKeys, (key) =>
          key.getSigningKey(undefined, undefined, undefined, config),
        ),
        config,
        format: 'binary',
      });
      return Buffer.from(sealed as Uint8Array);
    } catch (error) {
      throw new TransportError(`Cannot sign and encrypt with the PGP keys: ${causeOf(error)}`);
    }
  }

  /** The content, only if it was encrypted to us and signed by the bank. */
  async open(bytes: Buffer, maxBytes: number): Promise<Buffer> {
    const openpgp = await import('openpgp');
    const config = { ...LENIENCE, maxDecompressedMessageSize: maxBytes };
    try {
      const message = isBinary(bytes)
        ? await openpgp.readMessage({ binaryMessage: bytes, config })
        : await openpgp.readMessage({ armoredMessage: bytes.toString().trim(), config });
      const opened = await openpgp.decrypt({
        message,
        decryptionKeys: this.ownKeys,
        verificationKeys: this.bankKeys,
        expectSigned: true,
        format: 'binary',
        date: new Date(Date.now() + CLOCK_TOLERANCE_MS),
        config,
      });
      return Buffer.from(opened.data as Uint8Array);
    } catch (error) {
      throw new TransportError(
        `The file is not PGP, encrypted to our key and with the bank's signature: ${causeOf(error)}`,
      );
    }
  }
}

/** Newest first. */
async function readKeys(path: string): Promise<Key[]> {
  const bytes = await readKeyFile(path);
  const openpgp = await import('openpgp');
  // The library would stop at the end of the first block, and pass over the rest.
  const blocks = bytes
    .toString()
    .split(/(?=-----BEGIN PGP)/)
    .filter((text) => text.startsWith('-----BEGIN PGP'));
  try {
    const keys = isBinary(bytes)
      ? await openpgp.readKeys({ binaryKeys: bytes })
      : (await Promise.all(blocks.map((armoredKeys) => openpgp.readKeys({ armoredKeys })))).flat();
    return keys.sort((a, b) => b.getCreationTime().getTime() - a.getCreationTime().getTime());
  } catch {
    // The library's message may quote a line of the file.
    throw keyFault(path, 'is not a PGP key');
  }
}

/** A bank may have one key for signing and another for encrypting, or send its next before that is valid. */
async function firstUsable<Kind extends Key>(
  keys: Kind[],
  use: (key: Kind) => Promise<unknown>,
): Promise<Kind> {
  const uses = await Promise.allSettled(keys.map(use));
  const usable = keys.find((_key, index) => uses[index]?.status === 'fulfilled');
  if (usable) return usable;
  throw (uses[0] as PromiseRejectedResult).reason;
}

function isBinary(bytes: Buffer): boolean {
  return !bytes.subarray(0, 1024).includes('-----BEGIN PGP');
}

function causeOf(error: unknown): string {
  return (error as Error).message.replace(/\.?$/, '.');
}
