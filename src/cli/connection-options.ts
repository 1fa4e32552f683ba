import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { MAX_DAYS_AHEAD } from '../banking/channels/connections/connection-lease.js';
import type { ConnectionSettings } from '../banking/channels/connections/connection.entity.js';
import { parseFingerprint } from '../banking/channels/sftp/ssh-keys.js';
import { OperatorError } from '../platform/config/operator-error.js';
import { TENANT_NAME } from '../platform/config/settings.js';
import { isUuid, lowerCased } from '../platform/validation/rules.js';

const DAY_SECONDS = 86_400;

export interface CreateFlags extends Pick<
  ConnectionSettings,
  'host' | 'keyFile' | 'hostKey' | 'outbox' | 'inbox' | 'port' | 'pollSeconds' | 'daysAhead'
> {
  user: string;
  staging?: string;
  bankPgpKey?: string;
  ownPgpKey?: string;
}

/** What may change while files are on their way. The user, the folders and PGP may not. */
const changeable = (): Record<string, Option> => ({
  host: option('--host <host>', "the bank's server", hostName),
  port: option('--port <port>', 'its port', wholeNumber(1, 65_535)),
  keyFile: option('--key-file <file>', 'our private SSH key, with no passphrase', keyPath),
  hostKey: option('--host-key <fingerprint>', "the server's, as SHA256:…", fingerprint),
  pollSeconds: option('--poll-seconds <n>', 'between polls', wholeNumber(1, DAY_SECONDS)),
  daysAhead: option(
    '--days-ahead <n>',
    'how many working days early a file is sent',
    wholeNumber(0, MAX_DAYS_AHEAD),
  ),
});

const DEFAULTS: Record<string, number> = { port: 22, pollSeconds: 60, daysAhead: 2 };

export function addChangeOptions(command: Command): Command {
  for (const each of Object.values(changeable())) command.addOption(each);
  return command;
}

export function addCreateOptions(command: Command): Command {
  for (const [name, each] of Object.entries(changeable())) {
    command.addOption(name in DEFAULTS ? each.default(DEFAULTS[name]) : each.makeOptionMandatory());
  }
  return command
    .requiredOption('--user <name>', 'our user name there', plainText)
    .requiredOption('--outbox <folder>', 'where the bank takes our files from', plainText)
    .requiredOption('--inbox <folder>', 'where the bank puts its messages', plainText)
    .option('--staging <folder>', 'where files are written first (default: the outbox)', plainText)
    .option('--bank-pgp-key <file>', "the bank's public PGP key", keyPath)
    .option('--own-pgp-key <file>', 'our private PGP key, with no passphrase', keyPath);
}

export function settingsFrom(flags: CreateFlags): ConnectionSettings {
  const { host, port, user, keyFile, hostKey, outbox, inbox, pollSeconds, daysAhead } = flags;
  const { staging = null, bankPgpKey = null, ownPgpKey = null } = flags;
  if ((bankPgpKey === null) !== (ownPgpKey === null)) {
    throw new OperatorError('PGP needs both --bank-pgp-key and --own-pgp-key.');
  }
  return {
    host,
    port,
    username: user,
    keyFile,
    hostKey,
    outbox,
    inbox,
    staging,
    pollSeconds,
    daysAhead,
    bankPgpKeyFile: bankPgpKey,
    ownPgpKeyFile: ownPgpKey,
  };
}

export function connectionName(text: string): string {
  if (TENANT_NAME.test(lowerCased(text))) return lowerCased(text);
  throw new InvalidArgumentError('A name is 1 to 64 letters, digits, ".", "_" or "-".');
}

export function bankAccountId(text: string): string {
  if (isUuid(lowerCased(text))) return lowerCased(text);
  throw new InvalidArgumentError('Give the bankAccountId that GET /api/bank-accounts shows.');
}

function option<Value>(flags: string, description: string, parse: (text: string) => Value): Option {
  return new Option(flags, description).argParser(parse);
}

function hostName(text: string): string {
  const host = lowerCased(text);
  if (isIP(host) || /^[a-z\d_][a-z\d._-]{0,252}$/.test(host)) return host;
  throw new InvalidArgumentError('Give a host name or address alone, such as sftp.bank.example.');
}

function fingerprint(text: string): string {
  const parsed = parseFingerprint(text);
  if (parsed) return parsed;
  throw new InvalidArgumentError(
    'A host key\'s fingerprint is "SHA256:" and 43 characters, as "ssh-keygen -l" shows it.',
  );
}

/** Absolute, since a worker runs in another folder. */
function keyPath(text: string): string {
  // Not commander's own kind of error, which would repeat the argument.
  if (text.includes('-----BEGIN')) throw new OperatorError("Give a key file's path, not the key.");
  return resolve(plainText(text));
}

function plainText(text: string): string {
  if (/^\P{C}{1,1000}$/u.test(text.trim())) return text.trim();
  throw new InvalidArgumentError('Write 1 to 1,000 characters on one line.');
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const number = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Write a whole number from ${least} to ${most}.`);
  };
}
