import type { FastifyInstance } from 'fastify';

/**
 * The sample people at work. They use the public API, in process, so the samples are what any
 * client could have made. Each request's key is its place in the sequence, so a start that was
 * killed half way is finished by the next.
 */
export class SampleStaff {
  private readonly cookies = new Map<string, string>();
  private requests = 0;

  constructor(
    private readonly server: FastifyInstance,
    private readonly origin: string,
    private readonly domain = 'example.com',
  ) {}

  async signIn(links: Map<string, string>): Promise<void> {
    for (const [address, link] of links) {
      const payload = { token: new URL(link).hash.slice(1) };
      const { cookies } = await this.server.inject({ method: 'POST', url: '/auth/link', payload });
      this.cookies.set(address, cookies.map(({ name, value }) => `${name}=${value}`).join('; '));
    }
  }

  addressOf(name: string): string {
    return `${name}@${this.domain}`;
  }

  /** `name` is the start of the person's address. A body that is a string is XML. */
  async post<Answer>(
    name: string,
    path: string,
    body: object | string = {},
    method: 'POST' | 'PUT' | 'PATCH' = 'POST',
  ): Promise<Answer> {
    const answer = await this.server.inject({
      method,
      url: `/api/${path}`,
      payload: body,
      headers: {
        cookie: this.cookies.get(this.addressOf(name)) ?? '',
        origin: this.origin,
        'content-type': typeof body === 'string' ? 'application/xml' : 'application/json',
        'idempotency-key': `sandbox-sample-${++this.requests}`,
      },
    });
    // A bank's message bears the time at which it was written, so an earlier start sent other bytes.
    const wasPosted = typeof body === 'string' && answer.body.includes('idempotency_key_reused');
    if (answer.statusCode >= 300 && !wasPosted)
      throw new Error(`${method} /api/${path} was refused: ${answer.body}`);
    return answer.json<Answer>();
  }
}
