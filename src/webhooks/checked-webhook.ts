import { lookup } from 'node:dns/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import ipaddr from 'ipaddr.js';
import { Settings } from '../platform/config/settings.js';
import { invalidField } from '../platform/errors/refusal.js';
import { Preparation } from '../platform/http/before-transaction.js';
import { bodyOf } from '../platform/http/body/request-body.js';
import { readDto } from '../platform/validation/read-dto.js';
import { CreateWebhookDto } from './create-webhook.dto.js';

const LOOKUP_TIMEOUT_MS = 2000;

/** Refuses plain HTTP, and tells the caller early that an address is private. The sender checks that on each connection. */
@Injectable()
export class CheckedWebhook extends Preparation<CreateWebhookDto> {
  constructor(private readonly settings: Settings) {
    super();
  }

  protected async prepare(request: FastifyRequest): Promise<CreateWebhookDto> {
    const webhook = readDto(CreateWebhookDto, bodyOf(request).json());
    if (this.settings.webhookAllowPrivate) return webhook;
    const { protocol, hostname } = new URL(webhook.url);
    const addresses = await addressesOf(hostname.replace(/^\[|]$|\.$/g, ''));
    if (addresses.some((address) => ipaddr.parse(address).range() !== 'unicast'))
      throw invalidField(
        'url',
        'is a private or loopback address, which WEBHOOK_ALLOW_PRIVATE would allow',
      );
    if (protocol !== 'https:')
      throw invalidField(
        'url',
        'must start with https://, since events name payees and their accounts',
      );
    return webhook;
  }
}

/** None for a name that does not resolve now. It may later, so that is no fault. */
async function addressesOf(host: string): Promise<string[]> {
  // RFC 6761 reserves these names for loopback, whether or not the resolver knows it.
  if (/(^|\.)localhost$/.test(host)) return ['127.0.0.1'];
  const found = lookup(host, { all: true }).catch(() => []);
  const addresses = await Promise.race([found, sleep(LOOKUP_TIMEOUT_MS, [], { ref: false })]);
  return addresses.map(({ address }) => address);
}
