import { resolve } from 'node:path';
import { Environment } from './environment.js';
import { type MailSettings, readMail } from './mail-settings.js';
import { OperatorError } from './operator-error.js';
import { type OidcSettings, readOidc, readPublicUrl } from './sign-in-settings.js';

export const TENANT_NAME = /^[a-z0-9][a-z0-9._-]{0,63}$/;

export const DEFAULT_LEASE_SECONDS = 10;
const TEN_YEARS_SECONDS = 10 * 365 * 86_400;

const LOG_LEVELS = ['info', 'trace', 'debug', 'warn', 'error', 'fatal', 'silent'] as const;

export interface BankGateway {
  url: string;
  token: string | undefined;
  /** The one tenant whose files it takes, so that no other can debit its bank account. */
  tenant: string;
}

/** Every setting, checked once at start-up. A class, so that Nest can inject it by type. */
export abstract class Settings {
  abstract readonly host: string;
  abstract readonly port: number;
  /** Only if it was set; `publicUrlOf` knows the default. */
  abstract readonly publicUrl: string | undefined;
  abstract readonly oidc: OidcSettings | undefined;
  abstract readonly mail: MailSettings | undefined;
  abstract readonly mailSignIn: boolean;
  abstract readonly logLevel: (typeof LOG_LEVELS)[number];
  abstract readonly dataDir: string;
  abstract readonly databaseUrl: string;
  /** A transaction-mode pooler for the request pool, which then prepares no statements. */
  abstract readonly databasePoolerUrl: string | undefined;
  abstract readonly databasePoolSize: number;
  abstract readonly idempotencyTtlSeconds: number;
  abstract readonly idempotencyWaitMs: number;
  abstract readonly idempotencyOnStoreError: 'open' | 'closed';
  /** Every lease, and each time limit that must fit inside one, is a multiple of this. */
  abstract readonly leaseMs: number;
  abstract readonly rateMaxAgeSeconds: number;
  abstract readonly bank: BankGateway | undefined;
  abstract readonly rateLimitPerSecond: number;
  abstract readonly webhookAllowPrivate: boolean;
}

/** Without a database URL, the sandbox supplies one. */
export type GivenSettings = Omit<Settings, 'databaseUrl'> & { databaseUrl: string | undefined };

export function readSettings(variables: NodeJS.ProcessEnv): GivenSettings {
  const env = new Environment(variables);
  const dataDir = resolve(env.text('DATA_DIR') ?? '.data');
  return {
    host: env.text('HOST') ?? '127.0.0.1',
    port: env.integer('PORT', 8080, 0, 65_535),
    publicUrl: readPublicUrl(env),
    oidc: readOidc(env),
    logLevel: env.choice('LOG_LEVEL', LOG_LEVELS),
    mail: readMail(env, dataDir),
    mailSignIn: env.flag('MAIL_SIGN_IN'),
    dataDir,
    databaseUrl: env.databaseUrl('DATABASE_URL'),
    databasePoolerUrl: readPoolerUrl(env),
    databasePoolSize: env.integer('DATABASE_POOL_SIZE', 10, 2, 1000),
    idempotencyTtlSeconds: env.integer('IDEMPOTENCY_TTL_SECONDS', 86_400, 1, TEN_YEARS_SECONDS),
    idempotencyWaitMs: env.integer('IDEMPOTENCY_WAIT_MS', 2000, 0, 600_000),
    idempotencyOnStoreError: env.choice('IDEMPOTENCY_ON_STORE_ERROR', ['open', 'closed']),
    leaseMs: 1000 * env.integer('LEASE_SECONDS', DEFAULT_LEASE_SECONDS, 1, 600),
    // The ECB's longest gap is five days, over Easter. The sixth allows for a late fetch.
    rateMaxAgeSeconds: env.integer('RATE_MAX_AGE_SECONDS', 518_400, 1, 10 * TEN_YEARS_SECONDS),
    bank: readBankGateway(env),
    rateLimitPerSecond: env.integer('RATE_LIMIT_PER_SECOND', 0, 0, 1_000_000),
    webhookAllowPrivate: env.flag('WEBHOOK_ALLOW_PRIVATE'),
  };
}

function readPoolerUrl(env: Environment): string | undefined {
  const url = env.databaseUrl('DATABASE_POOLER_URL');
  if (url === undefined || env.text('DATABASE_URL') !== undefined) return url;
  throw new OperatorError(
    'DATABASE_POOLER_URL needs DATABASE_URL too, for the direct connections.',
  );
}

function readBankGateway(env: Environment): BankGateway | undefined {
  const url = env.url('BANK_URL', ['https', 'http']);
  if (url === undefined) return undefined;
  const tenant = env.text('BANK_TENANT')?.toLowerCase();
  if (tenant === undefined || !TENANT_NAME.test(tenant)) {
    throw new OperatorError('With BANK_URL, BANK_TENANT must name the one tenant that it serves.');
  }
  const token = env.text('BANK_TOKEN');
  if (token !== undefined && !/^[ -~]+$/.test(token)) {
    throw new OperatorError('BANK_TOKEN must be printable ASCII, as it is sent in a header.');
  }
  return { url, token, tenant };
}
