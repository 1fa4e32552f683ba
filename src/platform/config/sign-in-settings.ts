import { isIPv6 } from 'node:net';
import type { Environment } from './environment.js';
import { OperatorError } from './operator-error.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
// openid-client takes these for any Entra ID directory, whose owner can give an account any address.
const EVERY_DIRECTORY =
  /^https:\/\/login\.microsoftonline\.com\/+(common|organizations|consumers)(\/|$)/i;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** Takes an address of which the provider says neither that it is verified nor that it is not. */
  trustsEmail: boolean;
}

/** Where people's browsers reach the service, with no slash at its end. */
export function publicUrlOf(settings: {
  publicUrl: string | undefined;
  host: string;
  port: number;
}): string {
  const { publicUrl, host, port } = settings;
  return publicUrl ?? `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function readPublicUrl(env: Environment): string | undefined {
  return readPlainUrl(env, 'PUBLIC_URL')?.href.replace(/\/+$/, '');
}

export function readOidc(env: Environment): OidcSettings | undefined {
  const issuer = readPlainUrl(env, 'OIDC_ISSUER');
  const [clientId, clientSecret] = [env.text('OIDC_CLIENT_ID'), env.text('OIDC_CLIENT_SECRET')];
  const trustsEmail = env.flag('OIDC_TRUST_EMAIL');
  if (!issuer && !clientId && !clientSecret) return undefined;
  if (!issuer || !clientId || !clientSecret) {
    throw new OperatorError(
      'Set all of OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET, or none.',
    );
  }
  if (issuer.protocol === 'http:' && !LOOPBACK.test(issuer.hostname)) {
    throw new OperatorError('OIDC_ISSUER must start with https://, unless it is on loopback.');
  }
  if (EVERY_DIRECTORY.test(issuer.href)) {
    throw new OperatorError(
      "OIDC_ISSUER would admit accounts from outside the company. Put your directory's id in it.",
    );
  }
  return { issuer: issuer.href, clientId, clientSecret, trustsEmail };
}

function readPlainUrl(env: Environment, name: string): URL | undefined {
  const text = env.url(name, ['https', 'http']);
  if (text === undefined) return undefined;
  const url = URL.parse(text);
  if (url && url.href === url.origin + url.pathname) return url;
  throw new OperatorError(`${name} must be a URL with no user name, query or fragment.`);
}
