import type { Grant, NewToken, Role, SignInLink, TokenInfo, UserInfo } from '@fleetfind/contracts';
import { Option, type Command } from 'commander';
import { connect } from '../connect';
import { jsonFlag } from '../flags/output-flags';
import { collect, seconds } from '../flags/values';
import { print, printJson, tell } from '../terminal/output';
import { localTime, type Columns } from '../terminal/table';
import { addListCommand } from './list-command';

interface PersonFlags {
  role?: Role;
  host?: string[];
  path?: string[];
  allHosts?: boolean;
  allPaths?: boolean;
  password?: boolean;
  oidc?: boolean;
  label?: string;
  ttl?: number;
  json?: boolean;
}

const GRANT_COLUMNS: Columns<Partial<Grant> & { name: string }> = {
  NAME: ({ name }) => name,
  ROLE: ({ role }) => role,
  HOSTS: ({ role, hosts }) => role && (hosts?.join(' ') ?? 'all'),
  PATHS: ({ role, paths }) => role && (paths?.join(' ') ?? 'all'),
};

const TOKEN_COLUMNS: Columns<TokenInfo> = {
  ID: ({ id }) => id,
  ...GRANT_COLUMNS,
  EXPIRES: ({ expiresAt }) => (expiresAt ? localTime(expiresAt) : 'never'),
  LABEL: ({ label }) => label,
};

const USER_COLUMNS: Columns<UserInfo> = {
  ...GRANT_COLUMNS,
  'SIGN-IN': ({ hasPassword, oidc }) => [hasPassword && 'password', oidc && 'oidc'].filter(Boolean).join(','),
  TOKENS: ({ tokens }) => tokens,
  'LAST SIGN-IN': ({ lastSignInAt }) => lastSignInAt && localTime(lastSignInAt),
};

function addGrantFlags(command: Command, roleNeeded: boolean): Command {
  const role = new Option('--role <role>', 'a viewer sees names and metadata, a searcher also contents');
  return command
    .argument('<name>', "the user's name")
    .addOption(role.choices(['viewer', 'searcher', 'admin'] satisfies Role[]).makeOptionMandatory(roleNeeded))
    .option('--host <selector>', 'only these hosts; repeatable', collect)
    .option('--path <path>', 'only below these paths; repeatable', collect);
}

const newPassword = async (): Promise<string> => (await import('../terminal/read-password')).readPassword();

function addTokenCommands(tokens: Command): void {
  addListCommand(tokens, TOKEN_COLUMNS, (client) => client.list<TokenInfo>('/api/tokens', 'tokens'));
  addGrantFlags(tokens.command('create').description('Print a new token, which is shown only this once'), true)
    .option('--label <text>', 'what it is for')
    .option('--ttl <duration>', 'such as 90d (default: it does not expire)', seconds)
    .addOption(jsonFlag('the token with its id and rights'))
    .action(async (name: string, { role, host, path, label, ttl, json }: PersonFlags) => {
      const body = { name, role, hosts: host, paths: path, label, ttlSeconds: ttl };
      const made = await (await connect()).request<NewToken>('POST', '/api/tokens', body);
      await (json ? printJson(made) : print(`${made.token}\n`));
    });
  tokens
    .command('revoke')
    .description('Revoke a token and close its streams')
    .argument('<id>')
    .action(async (id: string) => (await connect()).request('DELETE', `/api/tokens/${encodeURIComponent(id)}`));
}

function addUserCommands(users: Command): void {
  const pathOf = (name: string): string => `/api/users/${encodeURIComponent(name)}`;
  addListCommand(users, USER_COLUMNS, (client) => client.list<UserInfo>('/api/users', 'users'));
  addGrantFlags(users.command('add').description('Open an account; its password is read from stdin'), true)
    .option('--oidc', 'sign in through the OIDC provider instead of with a password')
    .action(async (name: string, { role, host, path, oidc }: PersonFlags) => {
      const client = await connect();
      const password = oidc ? undefined : await newPassword();
      await client.request('POST', '/api/users', { name, role, hosts: host, paths: path, oidc, password });
    });
  addGrantFlags(users.command('set').description("Change an account's rights or sign-in"), false)
    .addOption(new Option('--all-hosts', 'lift the limit on hosts').conflicts('host'))
    .addOption(new Option('--all-paths', 'lift the limit on paths').conflicts('path'))
    .option('--password', 'read a new password from stdin')
    .option('--no-password', 'remove the password')
    .option('--oidc', 'allow sign-in through the OIDC provider')
    .option('--no-oidc', 'forbid it')
    .action(async (name: string, flags: PersonFlags) => {
      if (!Object.keys(flags).length) throw new Error('Say what to change. See "fleetfind users set --help".');
      const client = await connect();
      await client.request('PATCH', pathOf(name), {
        role: flags.role,
        hosts: flags.allHosts ? null : flags.host,
        paths: flags.allPaths ? null : flags.path,
        password: flags.password === false ? null : flags.password && (await newPassword()),
        oidc: flags.oidc,
      });
    });
  users
    .command('remove')
    .description('Remove a user, with their tokens, conversations and saved searches')
    .argument('<name>')
    .action(async (name: string) => (await connect()).request('DELETE', pathOf(name)));
}

export function addPeopleCommands(program: Command): void {
  program
    .command('sign-in-link')
    .description("Print a link that opens the console with this token's rights")
    .action(async () => {
      const client = await connect();
      const { code, expiresAt } = await client.request<SignInLink>('POST', '/api/sign-in-links');
      await print(`${client.urlOf(`/#code=${encodeURIComponent(code)}`)}\n`);
      tell(`Good until ${localTime(expiresAt)}.`, 'dim');
    });
  addTokenCommands(program.command('tokens').description('List, create and revoke API tokens'));
  addUserCommands(program.command('users').description('List, add, change and remove accounts'));
}
