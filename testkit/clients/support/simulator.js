import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const LAUNCHER = fileURLToPath(new URL('../../../bin/arangodb-simulator', import.meta.url));

export const ROOT_PASSWORD = 'client-test-password';

/**
 * Starts the simulator on a free port, and resolves once it listens.
 * @param {string[]} options more arguments for bin/arangodb-simulator
 * @returns {Promise<{url: string, stop: () => Promise<unknown>}>}
 */
export async function startSimulator(...options) {
  const simulator = spawn(LAUNCHER, ['--port', '0', '--root-password', ROOT_PASSWORD, ...options], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(simulator, 'exit');
  const stop = () => {
    simulator.kill();
    return exited;
  };
  for await (const line of createInterface({ input: simulator.stdout })) {
    const url = /http:\/\/[\w.]+:\d+/.exec(line)?.[0];
    if (url) return { url, stop };
  }
  throw new Error(`The simulator exited with status ${(await exited)[0]} before it listened`);
}
