import type { Role } from '@fleetfind/contracts';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Principal } from './principal';

/** Every route declares the least role that it needs; one that declares nothing is refused. */
export const Requires = Reflector.createDecorator<Role | 'public'>();

export const Caller = createParamDecorator(
  (_data: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<{ principal: Principal }>().principal,
);
