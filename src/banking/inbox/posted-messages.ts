import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { callerOf } from '../../identity/caller.js';
import { Preparation } from '../../platform/http/before-transaction.js';
import { bodyOf } from '../../platform/http/body/request-body.js';
import { type ArchiveMember, type Message, parseArchive, parseMessage } from './message-reader.js';

/** Reading takes seconds for a large statement, and must hold no connection. */
@Injectable()
export class PostedMessage extends Preparation<Message> {
  protected prepare(request: FastifyRequest): Promise<Message> {
    return parseMessage(callerOf(request).tenantId, bodyOf(request).bytes);
  }
}

@Injectable()
export class PostedArchive extends Preparation<ArchiveMember[]> {
  protected prepare(request: FastifyRequest): Promise<ArchiveMember[]> {
    return parseArchive(callerOf(request).tenantId, bodyOf(request).bytes);
  }
}
