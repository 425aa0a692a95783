#!/usr/bin/env node
import { messageOf, VERSION } from '@fleetfind/contracts';
import { Command, CommanderError } from 'commander';
import { addServiceCommands } from './services/service-commands';

const program = new Command('fleetfind').version(VERSION).exitOverride();
addServiceCommands(program.commandsGroup('Running fleetfind:'));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) process.stderr.write(`fleetfind: ${messageOf(error)}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
