import { obtainProgram } from '@fleetfind/redis-server';
import { run, succeed } from '../operating/commands';

const SECRETS = { FLEETFIND_ADMIN_TOKEN: 'the-admin-token-of-this-test', FLEETFIND_REDIS_PASSWORD: 'redis-password' };

let config: string[];

beforeAll(async () => {
  const compose = await obtainProgram({
    names: ['docker-compose'],
    packages: { micromamba: ['docker-compose'] },
    check: (program) => succeed([program, 'alpha', '--help']),
    remedy: 'Install Docker Compose 2 or later as docker-compose.',
  });
  config = [compose, '--env-file', '/dev/null', 'config', '--format', 'json'];
});

it.each(Object.keys(SECRETS))('has no default for %s', async (name) => {
  const { status, output } = await run(config, { ...SECRETS, [name]: undefined });
  expect([status, output]).toEqual([1, expect.stringContaining(name)]);
});

it('is valid, publishes only nginx, and gives agents no secret and nothing that stops --scale', async () => {
  const { services } = JSON.parse(await succeed(config, SECRETS)) as { services: Record<string, { ports?: unknown }> };
  expect(Object.keys(services).filter((name) => services[name]?.ports)).toEqual(['nginx']);
  expect(JSON.stringify(services['agent'])).not.toMatch(
    new RegExp([...Object.values(SECRETS), 'container_name'].join('|')),
  );
});
