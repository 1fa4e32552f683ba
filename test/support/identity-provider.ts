import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import Provider from 'oidc-provider';

export const CLIENT = {
  OIDC_CLIENT_ID: 'currencicombo',
  OIDC_CLIENT_SECRET: 'a secret: with & signs',
};

const signingKey = () => ({
  ...generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' }),
  kid: 'one',
});

/** oidc-provider on loopback. Whoever `account` describes is the one who signs in there. */
export async function startIdentityProvider(redirectUri) {
  const server = http.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const idp = {
    issuer: `http://127.0.0.1:${server.address().port}`,
    account: undefined,
    isDown: false,
    forgesIdToken: false,
    /** oidc-provider takes a secret either way, where others hold a client to `basic` or `post`. */
    secretOnlyBy: undefined,
    refusedSecrets: 0,
  };
  const provider = new Provider(idp.issuer, {
    clients: [
      {
        client_id: CLIENT.OIDC_CLIENT_ID,
        client_secret: CLIENT.OIDC_CLIENT_SECRET,
        redirect_uris: [redirectUri],
      },
    ],
    jwks: { keys: [signingKey()] },
    claims: { email: ['email', 'email_verified'] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => idp.account }),
  });
  provider.use(async (context, next) => {
    await next();
    const token = context.body?.id_token;
    if (token && idp.forgesIdToken)
      context.body.id_token = token.replace(/[^.]+$/, (signature) => `AAAA${signature.slice(4)}`);
  });
  async function signInAndConsent(request, response) {
    const accountId = idp.account.sub;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.OIDC_CLIENT_ID });
    grant.addOIDCScope('openid email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  function refuseClient(response, secretBy) {
    idp.refusedSecrets += 1;
    if (secretBy === 'basic') response.setHeader('www-authenticate', 'Basic realm="provider"');
    response.writeHead(secretBy === 'basic' ? 401 : 400, { 'content-type': 'application/json' });
    response.end('{"error":"invalid_client"}');
  }
  const serve = provider.callback();
  server.on('request', (request, response) => {
    const secretBy = request.headers.authorization ? 'basic' : 'post';
    if (idp.isDown) response.writeHead(503).end();
    else if (request.url === '/token' && secretBy !== (idp.secretOnlyBy ?? secretBy))
      refuseClient(response, secretBy);
    else (request.url.startsWith('/interaction/') ? signInAndConsent : serve)(request, response);
  });
  return Object.assign(idp, {
    close: () => server.close().closeAllConnections(),
    /** Follows the provider's redirects as a browser does, and gives the address that it sends one back to. */
    async visit(url) {
      const jar = new Map();
      for (let hops = 0; url.startsWith(idp.issuer) && hops < 5; hops++) {
        const { headers } = await fetch(url, {
          redirect: 'manual',
          headers: { cookie: [...jar.values()].join('; ') },
        });
        for (const line of headers.getSetCookie()) jar.set(line.split('=')[0], line.split(';')[0]);
        url = new URL(headers.get('location'), url).href;
      }
      return new URL(url);
    },
  });
}
