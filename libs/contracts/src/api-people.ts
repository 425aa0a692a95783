import { z } from 'zod';
import { LIMITS } from './limits';
import { hostSelectorSchema, pathSchema } from './query';

/** Each role may do all that those before it may. */
export const ROLES = ['viewer', 'searcher', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const userNameSchema = z
  .string()
  .max(200)
  .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._@+-]*$/u, 'may hold only letters, digits, spaces and . _ @ + -');

/** `hosts` and `paths` are written as in a Query; absent means all. */
export const grantSchema = z.strictObject({
  role: z.enum(ROLES),
  hosts: z.array(hostSelectorSchema).min(1).max(LIMITS.listLength).optional(),
  paths: z.array(pathSchema).min(1).max(LIMITS.listLength).optional(),
});
export type Grant = z.infer<typeof grantSchema>;

/** GET /api/me, and the reply to POST /api/sign-in. */
export interface Me extends Grant {
  name: string;
}

/** POST /api/sign-in sets the console's cookie; `code` comes from a sign-in link, `/#code=CODE`. */
export const signInSchema = z.union([
  z.strictObject({ name: z.string().min(1).max(200), password: z.string().min(1).max(1_024) }),
  z.strictObject({ token: z.string().trim().min(1).max(1_024) }),
  z.strictObject({ code: z.string().min(1).max(200) }),
]);
export type SignIn = z.infer<typeof signInSchema>;

/** GET /api/sign-in. With `oidc`, the console offers a link to /api/sign-in/oidc. */
export interface SignInMethods {
  oidc: boolean;
}

/** POST /api/sign-in-links: a code that signs the caller in to the console. */
export interface SignInLink {
  code: string;
  expiresAt: string;
}

export const tokenRequestSchema = grantSchema.extend({ name: userNameSchema }).meta({ id: 'TokenRequest' });
export type TokenRequest = z.infer<typeof tokenRequestSchema>;

/** GET /api/tokens gives `{tokens}`; DELETE /api/tokens/:id revokes one. */
export interface TokenInfo extends Me {
  id: string;
  createdAt: string;
}

/** POST /api/tokens. */
export interface NewToken extends TokenInfo {
  token: string;
}
