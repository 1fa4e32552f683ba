import { EVENT_VIEWS } from '../events/event.view.js';
import { schemaOf } from '../platform/http/operation.js';

const HEADERS = {
  'webhook-id': 'The `eventId`, which is the same each time that it is sent.',
  'webhook-timestamp': 'When it was sent, in seconds since 1970.',
  'webhook-signature':
    'One signature for each secret, with spaces between them, by the Standard Webhooks scheme.',
};

/** What a receiver is sent, for OpenAPI. Version 3.0 has no `webhooks`, so it goes under the usual extension. */
export const DELIVERY_DOCS = {
  'x-webhooks': {
    event: {
      post: {
        summary: 'Receive an event',
        description: 'It may arrive twice, or out of order.',
        parameters: Object.entries(HEADERS).map(([name, description]) => ({
          name,
          description,
          in: 'header',
          required: true,
          schema: { type: 'string' },
        })),
        requestBody: {
          required: true,
          content: { 'application/json': { schema: schemaOf({ oneOf: EVENT_VIEWS }) } },
        },
        responses: {
          '2XX': { description: 'It is delivered.' },
          410: { description: 'The webhook is switched off.' },
          default: { description: 'It is tried again, for three days.' },
        },
      },
    },
  },
};
