import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard';
import { BrowserRequests } from './browser-requests';
import { OidcProvider } from './oidc-provider';
import { OidcSignIn } from './oidc-sign-in';
import { PasswordCheck } from './password-check';
import { Passwords } from './passwords';
import { PeopleStore } from './people-store';
import { PeopleController } from './people.controller';
import { PresetAdmin } from './preset-admin';
import { Revocations } from './revocations';
import { SecurityHeaders } from './security-headers';
import { Sessions } from './sessions';
import { SignInController } from './sign-in.controller';
import { Tokens } from './tokens';
import { UserRemovals } from './user-removals';
import { Users } from './users';

@Global()
@Module({
  controllers: [SignInController, PeopleController],
  providers: [
    { provide: APP_GUARD, useClass: AccessGuard },
    BrowserRequests,
    OidcProvider,
    OidcSignIn,
    PasswordCheck,
    Passwords,
    PeopleStore,
    PresetAdmin,
    Revocations,
    SecurityHeaders,
    Sessions,
    Tokens,
    UserRemovals,
    Users,
  ],
  exports: [Revocations, UserRemovals],
})
export class AuthModule {}
