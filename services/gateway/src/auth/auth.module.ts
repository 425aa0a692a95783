import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard';
import { BrowserRequests } from './browser-requests';
import { PeopleStore } from './people-store';
import { PresetAdmin } from './preset-admin';
import { Revocations } from './revocations';
import { SecurityHeaders } from './security-headers';
import { UserRemovals } from './user-removals';

@Global()
@Module({
  providers: [
    { provide: APP_GUARD, useClass: AccessGuard },
    BrowserRequests,
    PeopleStore,
    PresetAdmin,
    Revocations,
    SecurityHeaders,
    UserRemovals,
  ],
  exports: [Revocations, UserRemovals],
})
export class AuthModule {}
