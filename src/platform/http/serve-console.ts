import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { PACKAGE_DIR } from '../config/package-info.js';

const BUILD_DIR = join(PACKAGE_DIR, 'dist/console');

// Named one by one, so that every other address keeps the API's 404.
const SECTIONS = [
  'sign-in',
  'approvals',
  'proposals',
  'beneficiaries',
  'policy',
  'people',
  'plans',
  'payments',
  'files',
  'reconciliation',
  'expected',
  'closing',
  'accounts',
  'bank-accounts',
  'rates',
  'history',
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The component library sets its variables in style attributes.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

const SECURITY_HEADERS = {
  'content-security-policy': POLICY,
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'referrer-policy': 'same-origin',
};

/** A Fastify plugin for the console's one page and its files. They hold no data, so need no key. */
export async function serveConsole(server: FastifyInstance): Promise<void> {
  server.addHook('onRequest', (_request, reply, done) => {
    reply.headers(SECURITY_HEADERS);
    done();
  });

  // A file's name holds the hash of its content, so it never changes.
  await server.register(fastifyStatic, {
    root: join(BUILD_DIR, 'assets'),
    prefix: '/assets/',
    wildcard: false,
    preCompressed: true,
    immutable: true,
    maxAge: '1y',
  });

  // npm gives every file one date, and two releases' pages have one length: nothing to validate by.
  const sendPage = (_request: unknown, reply: FastifyReply): FastifyReply =>
    reply
      .header('cache-control', 'no-store')
      .sendFile('index.html', BUILD_DIR, { cacheControl: false, etag: false, lastModified: false });

  server.get('/', sendPage);
  for (const section of SECTIONS)
    server.get(`/${section}`, sendPage).get(`/${section}/*`, sendPage);
}
