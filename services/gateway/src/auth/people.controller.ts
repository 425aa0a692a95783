import {
  newUserSchema,
  tokenRequestSchema,
  userChangeSchema,
  type NewToken,
  type NewUser,
  type TokenInfo,
  type TokenRequest,
  type UserChange,
  type UserInfo,
} from '@fleetfind/contracts';
import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { Principal } from './principal';
import { Caller, Requires } from './route-access';
import { Tokens } from './tokens';
import { Users } from './users';

@Controller('api')
export class PeopleController {
  constructor(
    private readonly users: Users,
    private readonly tokens: Tokens,
  ) {}

  @Get('users')
  @Requires('admin')
  @ApiOperation({ summary: 'Lists the users' })
  async listUsers(): Promise<{ users: UserInfo[] }> {
    return { users: await this.users.list() };
  }

  @Post('users')
  @Requires('admin')
  @ApiOperation({ summary: 'Opens an account' })
  createUser(@Caller() caller: Principal, @Body({ schema: newUserSchema }) body: NewUser): Promise<UserInfo> {
    return this.users.create(caller, body);
  }

  @Patch('users/:name')
  @Requires('admin')
  @ApiOperation({ summary: 'Changes an account; new rights end its sessions and the tokens that exceed them' })
  changeUser(
    @Caller() caller: Principal,
    @Param('name') name: string,
    @Body({ schema: userChangeSchema }) body: UserChange,
  ): Promise<UserInfo> {
    return this.users.change(caller, name, body);
  }

  @Delete('users/:name')
  @HttpCode(204)
  @Requires('admin')
  @ApiOperation({ summary: 'Removes a user with their tokens, sessions, conversations and saved searches' })
  removeUser(@Caller() caller: Principal, @Param('name') name: string): Promise<void> {
    return this.users.remove(caller, name);
  }

  @Get('tokens')
  @Requires('admin')
  @ApiOperation({ summary: 'Lists the tokens, without their secrets' })
  async listTokens(): Promise<{ tokens: TokenInfo[] }> {
    return { tokens: await this.tokens.list() };
  }

  @Post('tokens')
  @Requires('admin')
  @ApiOperation({ summary: 'Makes a token, which is shown this once' })
  createToken(
    @Caller() caller: Principal,
    @Body({ schema: tokenRequestSchema }) body: TokenRequest,
  ): Promise<NewToken> {
    return this.tokens.create(caller, body);
  }

  @Delete('tokens/:id')
  @HttpCode(204)
  @Requires('admin')
  @ApiOperation({ summary: 'Revokes a token, and ends its streams, sessions and sign-in links' })
  revokeToken(@Caller() caller: Principal, @Param('id') id: string): Promise<void> {
    return this.tokens.revoke(caller, id);
  }
}
