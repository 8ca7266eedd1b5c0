import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

// Together these keep the browser from talking to anything but loopback.
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/**
 * Starts the browser that CHROMIUM names, or else `chromium` on the PATH, without a window.
 * @returns {Promise<import('playwright-core').Browser>}
 */
export function startChromium() {
  const find = 'command -v "${CHROMIUM:-chromium}" || { echo "Install chromium, or name it in CHROMIUM." >&2; exit 1; }';
  const executablePath = execFileSync('sh', ['-c', find], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', ...OFFLINE] });
}
