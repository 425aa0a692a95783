import { findOnPath } from '@fleetfind/redis-server';
import { chromium, type Browser } from 'playwright-core';

/** The Chromium that FLEETFIND_CHROMIUM names, or else the one on PATH. */
export function launchBrowser(args: string[] = []): Promise<Browser> {
  const executablePath = process.env.FLEETFIND_CHROMIUM ?? findOnPath('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new Error('Chromium was not found. Put it on PATH, or name it in FLEETFIND_CHROMIUM.');
  return chromium.launch({ executablePath, args });
}
