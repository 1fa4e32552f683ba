import type { ClientAuth, Configuration, CustomFetch } from 'openid-client';
import type { OidcSettings } from '../../platform/config/sign-in-settings.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { faultInText } from '../../platform/validation/rules.js';
import { normalisedAddress } from '../people/email-address.js';
import type { Attempt } from './attempt.js';

const TIMEOUT_SECONDS = 5;
const MAX_SUBJECT_LENGTH = 255;

type Library = typeof import('openid-client');
type Tokens = Awaited<ReturnType<Library['authorizationCodeGrant']>>;

interface Discovered {
  oidc: Library;
  config: Configuration;
  /** The same with the secret sent the other way, if the provider takes both. */
  otherConfig?: Configuration;
}

/** Who the provider says has signed in. */
export interface ProvedIdentity {
  issuer: string;
  subject: string;
  email: string;
}

/** The company's OpenID Connect provider. It is first asked when somebody signs in, so its outage stops nothing else. */
export class IdentityProvider {
  private discovery: Promise<Discovered> | undefined;

  constructor(private readonly settings: OidcSettings) {}

  async signInUrl(callbackUrl: string, { state, nonce, codeVerifier }: Attempt): Promise<string> {
    const { oidc, config } = await this.discover();
    return oidc.buildAuthorizationUrl(config, {
      redirect_uri: callbackUrl,
      scope: 'openid email',
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(codeVerifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** Throws the cause if the provider's answer proves no verified address. */
  async prove(answer: URL, attempt: Attempt): Promise<ProvedIdentity> {
    const discovered = await this.discover();
    const { oidc, config } = discovered;
    const tokens = await redeem(discovered, answer, attempt);
    const claims = tokens.claims();
    if (!claims || faultInText(claims.sub, MAX_SUBJECT_LENGTH))
      throw new Error('The ID token has no usable subject');

    // The standard lets a provider keep the address for its UserInfo endpoint.
    const isComplete = 'email' in claims && 'email_verified' in claims;
    const userInfo =
      isComplete || !config.serverMetadata().userinfo_endpoint
        ? {}
        : await oidc.fetchUserInfo(config, tokens.access_token, claims.sub);
    if ([claims, userInfo].some(deniesVerification))
      throw new Error('The provider says that the address is not verified');
    const email = this.verifiedAddress('email' in userInfo ? userInfo : claims);
    return { issuer: claims.iss, subject: claims.sub, email };
  }

  private verifiedAddress({ email, email_verified: verified }: Record<string, unknown>): string {
    const address = typeof email === 'string' ? normalisedAddress(email) : undefined;
    if (address === undefined) throw new Error('The provider gave no address');
    if (verified !== undefined || this.settings.trustsEmail) return address;
    throw new Error(
      'The provider does not say whether the address is verified; see OIDC_TRUST_EMAIL',
    );
  }

  private discover(): Promise<Discovered> {
    return (this.discovery ??= discover(this.settings).catch((error: unknown) => {
      this.discovery = undefined;
      throw unreachable(error);
    }));
  }
}

/** Anything but silence or true, which some providers write as a string. */
function deniesVerification({ email_verified: verified }: Record<string, unknown>): boolean {
  return verified !== undefined && verified !== true && verified !== 'true';
}

async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<Discovered> {
  const oidc = await import('openid-client');
  const url = new URL(issuer);
  // By default the library trusts the connection, and leaves the ID token's signature unchecked.
  const execute = [oidc.enableNonRepudiationChecks];
  if (url.protocol === 'http:') execute.push(oidc.allowInsecureRequests);
  const options = { execute, timeout: TIMEOUT_SECONDS, [oidc.customFetch]: fetchOrOutage };
  const configure = (authentication: ClientAuth): Promise<Configuration> =>
    oidc.discovery(url, clientId, undefined, authentication, options);

  const basic = await configure(oidc.ClientSecretBasic(clientSecret));
  const methods = basic.serverMetadata().token_endpoint_auth_methods_supported;
  if (!methods?.includes('client_secret_post')) return { oidc, config: basic };
  // The body comes first, since providers differ on how a Basic header is encoded.
  const config = await configure(oidc.ClientSecretPost(clientSecret));
  return { oidc, config, otherConfig: methods.includes('client_secret_basic') ? basic : undefined };
}

/**
 * A provider lists every way of sending a secret, but may hold each client to one, and does not say
 * which. It checks the client before the code, so the other way can be tried, and is kept if it works.
 */
async function redeem(discovered: Discovered, answer: URL, attempt: Attempt): Promise<Tokens> {
  const { oidc, config, otherConfig } = discovered;
  const checks = {
    expectedState: attempt.state,
    expectedNonce: attempt.nonce,
    pkceCodeVerifier: attempt.codeVerifier,
  };
  try {
    return await oidc.authorizationCodeGrant(config, answer, checks);
  } catch (error) {
    const { status, error: code } = error as { status?: number; error?: string };
    if (!otherConfig || (status !== 401 && code !== 'invalid_client')) throw error;
    const tokens = await oidc.authorizationCodeGrant(otherConfig, answer, checks);
    Object.assign(discovered, { config: otherConfig, otherConfig: config });
    return tokens;
  }
}

/** So that a person is not told that they may not sign in, when it is the provider that has failed. */
const fetchOrOutage: CustomFetch = async (url, options) => {
  const response = await fetch(url, options).catch((error: unknown) => {
    throw unreachable(error);
  });
  if (response.status >= 500) throw unreachable(new Error(`It answered ${response.status}`));
  return response;
};

function unreachable(cause: unknown): Refusal {
  return new Refusal('unavailable', 'The sign-in provider cannot be reached.', {}, cause);
}
