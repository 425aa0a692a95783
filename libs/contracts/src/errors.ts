import type { z } from 'zod';

export interface ErrorBody {
  code: string;
  message: string;
}

/** A failure that is safe to show: `message` names the cause and the remedy, `status` is its HTTP status. */
export class FleetfindError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
