import { FleetfindError, KEEP_ALIVE_MS } from '@fleetfind/contracts';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Controller, Delete, Get, Header, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeEndpoint, ApiOperation } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Principal } from '../auth/principal';
import { Revocations } from '../auth/revocations';
import { Caller, Requires } from '../auth/route-access';
import { McpServers } from './mcp-servers';

/** The SDK reads only the method and headers of this; Fastify has parsed the body already. */
function toWebRequest({ headers }: FastifyRequest, signal: AbortSignal): Request {
  const protocolHeaders = Object.entries(headers)
    .filter(([name]) => name === 'accept' || name === 'content-type' || name.startsWith('mcp-'))
    .map(([name, value]): [string, string] => [name, String(value)]);
  return new Request('http://localhost/mcp', { method: 'POST', headers: protocolHeaders, signal });
}

/** 405 is how the protocol tells a client that there is no session to listen to or to end. */
function refuseSession(): never {
  throw new FleetfindError(405, 'method-not-allowed', 'This MCP server keeps no sessions. Use POST.');
}

@Controller('mcp')
export class McpController {
  constructor(
    private readonly servers: McpServers,
    private readonly revocations: Revocations,
  ) {}

  @Post()
  @Requires('viewer')
  @ApiOperation({ summary: 'MCP over streamable HTTP: search_files, list_hosts and read_file' })
  async serve(@Caller() caller: Principal, @Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const response = this.revocations.streamTo(caller, reply);
    const handler = createMcpHandler(() => this.servers.create(caller, response.closed), {
      keepAliveMs: KEEP_ALIVE_MS,
      // Sends headers and keep-alives while a search runs, so that a proxy does not give up on it.
      responseMode: 'sse',
    });
    try {
      const answer = await handler.fetch(toWebRequest(request, response.closed), { parsedBody: request.body ?? null });
      const headers = Object.fromEntries(answer.headers);
      if (answer.status !== 200) {
        const text = await answer.text();
        return void reply.status(answer.status).headers(headers).send(text);
      }
      response.begin(headers);
      for await (const bytes of answer.body ?? []) await response.write(Buffer.from(bytes));
      response.end();
    } finally {
      await handler.close();
    }
  }

  @Get()
  @Requires('viewer')
  @Header('Allow', 'POST')
  @ApiExcludeEndpoint()
  listen(): never {
    return refuseSession();
  }

  @Delete()
  @Requires('viewer')
  @Header('Allow', 'POST')
  @ApiExcludeEndpoint()
  endSession(): never {
    return refuseSession();
  }
}
