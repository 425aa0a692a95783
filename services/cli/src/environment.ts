/** Environment files leave lines blank, or end them with CRLF. Blank counts as unset. */
export function tidyEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(env).filter((name) => name.startsWith('FLEETFIND_'))) {
    const value = env[name]?.trim();
    if (value) env[name] = value;
    else delete env[name];
  }
}
