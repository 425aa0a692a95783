import { filterHosts, type Grant } from '@fleetfind/contracts';
import { covers, includesRights, type Principal } from './principal';

const viewer = (limits: Omit<Grant, 'role'> = {}): Grant => ({ role: 'viewer', ...limits });

describe('includesRights', () => {
  it.each<[Grant, Grant, boolean]>([
    [{ role: 'admin' }, { role: 'searcher', hosts: ['web-*'], paths: ['/etc'] }, true],
    [{ role: 'viewer' }, { role: 'searcher' }, false],
    [viewer({ hosts: ['web-*'] }), viewer(), false],
    [viewer({ hosts: ['web-*'] }), viewer({ hosts: ['web-01'] }), true],
    [viewer({ hosts: ['web-?'] }), viewer({ hosts: ['web-*'] }), false],
    [viewer({ hosts: ['web-*', '!web-07'] }), viewer({ hosts: ['web-07'] }), false],
    [viewer({ hosts: ['web-*', '!web-07'] }), viewer({ hosts: ['web-01'] }), true],
    [viewer({ hosts: ['!env=prod'] }), viewer({ hosts: ['web-01'] }), false],
    [viewer({ paths: ['/var/log'] }), viewer(), false],
    [viewer({ paths: ['/var/log/'] }), viewer({ paths: ['/var/log', '/var/log/nginx'] }), true],
    [viewer({ paths: ['/var/log'] }), viewer({ paths: ['/var/logs'] }), false],
    [viewer({ paths: ['/var/log'] }), viewer({ paths: ['/var/log', '/etc'] }), false],
  ])('%j over %j is %s', (outer, inner, expected) => {
    expect(includesRights(outer, inner)).toBe(expected);
  });

  it('never says yes when the inner selectors reach a host that the outer ones do not', () => {
    const hosts = ['web-1', 'web-2', 'web-10', 'db-1'].flatMap((name) =>
      ['prod', 'dev'].map((env) => ({ name, labels: { env } })),
    );
    const selectors = ['*', 'web-*', 'web-?', 'web-1', 'WEB-2', 'db-1', 'env=prod', 'web-*,env=dev', '*,!web-1'];
    const all = [...selectors, '!web-1', '!web-*', '!env=prod', '!web-1,web-*', '!web-2,!db-1'];
    const lists = [undefined, ...all.flatMap((first) => all.map((second) => [first, second]))];
    const reached = new Map(lists.map((list) => [list, filterHosts(hosts, list)]));
    const included = lists.flatMap((outer) =>
      lists
        .filter((inner) => includesRights(viewer({ hosts: outer }), viewer({ hosts: inner })))
        .map((inner) => [outer, inner]),
    );
    const unsound = included.filter(([outer, inner]) =>
      reached.get(inner)!.some((host) => !reached.get(outer)!.includes(host)),
    );
    expect(included.length).toBeGreaterThan(lists.length);
    expect(unsound).toEqual([]);
  });
});

describe('covers', () => {
  const ada: Principal = { name: 'ada', userId: 'one', credentialId: 'a', role: 'searcher' };

  it('needs the same user and at least the same rights, through any credential', () => {
    expect(covers({ ...ada, credentialId: 'b' }, ada)).toBe(true);
    expect(covers({ ...ada, paths: ['/etc'] }, ada)).toBe(false);
    expect(covers({ ...ada, userId: 'two', role: 'admin' }, ada)).toBe(false);
  });
});
