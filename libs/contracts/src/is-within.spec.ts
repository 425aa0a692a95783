import { isWithin } from './is-within';

it.each([
  ['/var/log', '/', true],
  ['/var/log', '/var/log', true],
  ['/var/log/', '/var/log', true],
  ['/var/log', '/var/log/', true],
  ['/var/log/a', '/var/log/', true],
  ['/var/log/a', '/var/log', true],
  ['/var/logs', '/var/log', false],
  ['/var/logs', '/var/log/', false],
  ['/var', '/var/log', false],
  ['/', '/var', false],
])('%s within %s: %s', (path, directory, expected) => {
  expect(isWithin(path, directory)).toBe(expected);
});
