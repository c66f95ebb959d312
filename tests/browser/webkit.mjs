// Drives WebKitGTK, Safari's engine, by plain WebDriver on loopback.

import { spawn } from "node:child_process";
import { createServer } from "node:net";
import { expect } from "@playwright/test";
import { onPath } from "../../www/tools/browser.mjs";

export const hasWebKit = Boolean(onPath("WebKitWebDriver") && onPath("xvfb-run"));

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Calls `use` with a function that sends one command to a new session. */
export async function withWebKit(use) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], { stdio: "ignore", detached: true });
  const send = async (path, body) => {
    const request = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => send("/status")).toPass();
    const { sessionId } = await send("/session", { capabilities: {} });
    await use((command, body) => send(`/session/${sessionId}/${command}`, body));
  } finally {
    process.kill(-driver.pid);
  }
}
