import 'reflect-metadata';
import { RequestMethod, type ExecutionContext, type Type } from '@nestjs/common';
import { MetadataScanner, Reflector } from '@nestjs/core';
import type { Redis } from 'ioredis';
import { AppModule } from '../app/app.module';
import type { GatewaySettings } from '../app/gateway-settings';
import { AccessGuard } from './access.guard';
import { BrowserRequests } from './browser-requests';
import { Requires } from './route-access';

function controllersOf(module: Type): Type[] {
  const listed = (key: string): Type[] => Reflect.getMetadata(key, module) ?? [];
  return [...listed('controllers'), ...listed('imports').flatMap(controllersOf)];
}

const routes = [...new Set(controllersOf(AppModule))].flatMap((controller) =>
  new MetadataScanner().getAllMethodNames(controller.prototype).flatMap((name) => {
    const handler = controller.prototype[name];
    if (!Reflect.hasMetadata('method', handler)) return [];
    const path = [controller, handler].map((target) => Reflect.getMetadata('path', target)).join('/');
    const route = `${RequestMethod[Reflect.getMetadata('method', handler)]} /${path.split('/').filter(Boolean).join('/')}`;
    return { route, access: new Reflector().getAllAndOverride(Requires.KEY, [handler, controller]) };
  }),
);

it('every route declares who may use it', () => {
  expect(routes).toContainEqual({ route: 'POST /api/ai-search', access: 'viewer' });
  expect(routes.filter(({ access }) => !access)).toEqual([]);
});

it('only health, sign-in and enrolment are public', () => {
  const open = routes.filter(({ access }) => access === 'public').map(({ route }) => route);
  expect(open.sort()).toEqual([
    'GET /api/enrol/ca',
    'GET /api/health',
    'GET /api/sign-in',
    'GET /api/sign-in/oidc',
    'GET /api/sign-in/oidc/callback',
    'POST /api/enrol',
    'POST /api/sign-in',
  ]);
});

it('a route that declares nothing is refused, whoever asks', async () => {
  const settings = { env: {} } as GatewaySettings;
  const guard = new AccessGuard(new Reflector(), {} as Redis, new BrowserRequests(settings), settings);
  const context = { getHandler: () => () => 'secret', getClass: () => Object } as unknown as ExecutionContext;
  await expect(guard.canActivate(context)).rejects.toMatchObject({ status: 403 });
});
