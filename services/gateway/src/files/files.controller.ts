import {
  fileRequestSchema,
  previewRequestSchema,
  type FileRequest,
  type Preview,
  type PreviewRequest,
} from '@fleetfind/contracts';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { posix } from 'node:path';
import { StreamedResponse } from '../app/streamed-response';
import type { Principal } from '../auth/principal';
import { Revocations } from '../auth/revocations';
import { Caller, Requires } from '../auth/route-access';
import { HostFiles } from './host-files';

@Controller('api/files')
export class FilesController {
  constructor(
    private readonly files: HostFiles,
    private readonly revocations: Revocations,
  ) {}

  @Get()
  @Requires('searcher')
  @ApiOperation({ summary: "A file's bytes, under the same policy as a content search" })
  async download(
    @Caller() caller: Principal,
    @Query({ schema: fileRequestSchema }) request: FileRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const response = this.revocations.streamTo(caller, reply);
    await this.files.download(caller, request, response.closed, async ({ size, chunks }) => {
      response.begin({
        'Content-Type': 'application/octet-stream',
        'Content-Length': size,
        'Content-Disposition': contentDisposition(posix.basename(request.path)),
        'Cache-Control': 'no-store, no-transform',
      });
      for await (const chunk of chunks) await response.write(chunk);
      response.end();
    });
  }

  @Get('preview')
  @Requires('searcher')
  @ApiOperation({ summary: 'The lines around one line of a file, decompressed and decoded' })
  preview(
    @Caller() caller: Principal,
    @Query({ schema: previewRequestSchema }) request: PreviewRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Preview> {
    return this.files.preview(caller, request, new StreamedResponse(reply).closed);
  }
}
