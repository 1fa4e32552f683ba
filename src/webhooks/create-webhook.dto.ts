import { EVENT_TYPES, type EventType } from '../events/event.entity.js';
import { Field, type Rule } from '../platform/validation/field.js';
import { faultInText, lowerCased, stringRule } from '../platform/validation/rules.js';

const MAX_URL_LENGTH = 2000;

const receiverUrl = stringRule(
  (text) => text.trim(),
  (text) => {
    const url = URL.parse(text);
    if (!url || !['https:', 'http:'].includes(url.protocol)) {
      return 'must be a full URL that starts with https:// or http://';
    }
    if (url.username || url.password)
      return 'must hold no user name or password; verify the signature instead';
    return faultInText(text, MAX_URL_LENGTH);
  },
  { format: 'uri' },
);

const eventTypes: Rule = {
  tidy: (value) =>
    Array.isArray(value)
      ? [
          ...new Set(
            value.map((type: unknown) => (typeof type === 'string' ? lowerCased(type) : type)),
          ),
        ]
      : value,
  faultIn: (value) =>
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((type) => EVENT_TYPES.includes(type as EventType))
      ? undefined
      : `must be a list of one or more of ${EVENT_TYPES.join(', ')}`,
  schema: { type: 'array', items: { type: 'string', enum: [...EVENT_TYPES] } },
};

export class CreateWebhookDto {
  @Field(receiverUrl, { example: 'https://hooks.example.com/currencicombo' })
  url!: string;

  @Field(eventTypes, {
    optional: true,
    description: 'Every type, if absent.',
    example: ['plan.completed'],
  })
  types?: EventType[];
}
