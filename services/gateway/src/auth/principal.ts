import type { Grant, Scope } from '@fleetfind/contracts';

/** Who is calling, and with what rights. Plain data: it is stored with each turn. */
export interface Principal extends Grant {
  name: string;
  /** Owns turns, conversations and saved searches. Never reused for another person of the same name. */
  userId: string;
  /** The token or session that was shown. */
  credentialId: string;
}

export function scopeOf({ role, paths }: Grant): Scope {
  return { contents: role !== 'viewer', paths };
}
