import { ApiExtension } from '@nestjs/swagger';

export const SKIP_EXTENSION = 'x-stores-nothing';

const skipped = new WeakSet<object>();

export function skipsIdempotency(handler: object): boolean {
  return skipped.has(handler);
}

/** For a POST that stores nothing or has no tenant. Its Idempotency-Key is ignored. */
export function SkipIdempotency(): MethodDecorator {
  return (controller, method, descriptor) => {
    skipped.add(descriptor.value as object);
    ApiExtension(SKIP_EXTENSION, true)(controller, method, descriptor);
  };
}
