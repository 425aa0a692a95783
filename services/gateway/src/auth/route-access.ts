import type { Role } from '@fleetfind/contracts';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Principal } from './principal';

/**
 * `admin` admits only admins with no limit on hosts or paths. `limited-admin` also admits those with limits, so its
 * route must keep them to their scope, as every `viewer` and `searcher` route must.
 */
export type Access = Role | 'limited-admin' | 'public';

/** Every route declares the least role that it needs; one that declares nothing is refused. */
export const Requires = Reflector.createDecorator<Access>();

export const Caller = createParamDecorator(
  (_data: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<{ principal: Principal }>().principal,
);
