import { Module } from '@nestjs/common';
import { FleetModule } from '../fleet/fleet.module';
import { FilesController } from './files.controller';
import { HostFiles } from './host-files';

@Module({ imports: [FleetModule], controllers: [FilesController], providers: [HostFiles], exports: [HostFiles] })
export class FilesModule {}
