import { z } from 'zod';
import { LIMITS } from './limits';
import { hostSelectorSchema, pathSchema } from './query';

/** Each role may do all that those before it may. */
export const ROLES = ['viewer', 'searcher', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const userNameSchema = z
  .string()
  .trim()
  .normalize()
  .max(200)
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._@+'·-]*$/u, "may hold only letters, digits, spaces and . _ @ + ' -");

const SELECTOR_TERM = /^(?:!\s*)?(?:[\p{L}\p{N}._-]+\s*=\s*)?[\p{L}\p{N}._*?[\]!^-]+$/u;

/** Stricter than in a Query: here an exclusion that does not work would silently grant more than was meant. */
const grantedHostsSchema = z
  .array(
    hostSelectorSchema
      .trim()
      .refine(
        (selector) => selector.split(',').every((term) => SELECTOR_TERM.test(term.trim())),
        'must be one name, glob or label, such as web-*, !web-07 or web-*,env=prod',
      ),
  )
  .min(1)
  .max(LIMITS.listLength);

const grantedPathSchema = pathSchema.refine(
  (path) => !/[*?]/.test(path),
  'must be a directory or file, not a glob; a directory includes all that is below it',
);

/** An absent list means all. `hosts` are selectors as in a Query; `paths` are plain paths. */
const grantSchema = z.strictObject({
  role: z.enum(ROLES),
  hosts: grantedHostsSchema.optional(),
  paths: z.array(grantedPathSchema).min(1).max(LIMITS.listLength).optional(),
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

/** POST /api/sign-in-links, with a token: a code that opens the console with that token's rights. */
export interface SignInLink {
  code: string;
  expiresAt: string;
}

export const PASSWORD_LENGTH = { min: 12, max: 1_024 } as const;
const passwordSchema = z
  .string()
  .min(PASSWORD_LENGTH.min, `must have at least ${PASSWORD_LENGTH.min} characters`)
  .max(PASSWORD_LENGTH.max);

/** POST /api/me/password. It ends the user's other sessions. */
export const passwordChangeSchema = z
  .strictObject({ current: z.string().min(1).max(PASSWORD_LENGTH.max), password: passwordSchema })
  .meta({ id: 'PasswordChange' });
export type PasswordChange = z.infer<typeof passwordChangeSchema>;

export const tokenRequestSchema = grantSchema
  .extend({
    name: userNameSchema.describe('The user that the token belongs to; made if there is none'),
    label: z.string().trim().min(1).max(100).optional().describe('What the token is for'),
    ttlSeconds: z
      .int()
      .min(1)
      .max(3_660 * 86_400)
      .optional()
      .describe('Default: it does not expire'),
  })
  .meta({ id: 'TokenRequest' });
export type TokenRequest = z.infer<typeof tokenRequestSchema>;

/** GET /api/tokens gives `{tokens}`; DELETE /api/tokens/:id revokes one. */
export interface TokenInfo extends Me {
  id: string;
  label?: string;
  createdAt: string;
  expiresAt?: string;
  /** It came from FLEETFIND_ADMIN_TOKEN. */
  preset?: boolean;
}

/** POST /api/tokens. */
export interface NewToken extends TokenInfo {
  token: string;
}

const oidcSchema = z.boolean().describe('May sign in through the OIDC provider, which must report this name');

/** POST /api/users opens an account, also for a user who so far has only tokens. */
export const newUserSchema = grantSchema
  .extend({ name: userNameSchema, password: passwordSchema.optional(), oidc: oidcSchema.optional() })
  .meta({ id: 'NewUser' });
export type NewUser = z.infer<typeof newUserSchema>;

/** PATCH /api/users/:name. An absent field stays as it is; null lifts a limit or removes the password. */
export const userChangeSchema = z
  .strictObject({
    role: grantSchema.shape.role.optional(),
    hosts: grantSchema.shape.hosts.nullable(),
    paths: grantSchema.shape.paths.nullable(),
    password: passwordSchema.nullish(),
    oidc: oidcSchema.optional(),
  })
  .meta({ id: 'UserChange' });
export type UserChange = z.infer<typeof userChangeSchema>;

/** GET /api/users gives `{users}`, by name; DELETE /api/users/:name removes one with all their credentials. */
export interface UserInfo extends Partial<Grant> {
  name: string;
  /** The account's role. Absent: the user has only tokens, each with its own rights. */
  role?: Role;
  hasPassword: boolean;
  oidc: boolean;
  tokens: number;
  sessions: number;
  createdAt: string;
  lastSignInAt?: string;
}
