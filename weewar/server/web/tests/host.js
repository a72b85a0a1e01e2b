// A server of the executable under test, with its data folder and perhaps a TLS proxy before it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const TEMPI = process.env.TEMPI ?? "tempi";
const MANUAL = new URL("../../../../docs/weewar/hosting.md", import.meta.url);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Host {
  folder = mkdtempSync(join(tmpdir(), "tempi-"));
  data = ["--data", join(this.folder, "data")];

  /** One that is closed when a test ends. */
  static for(test) {
    const host = new Host();
    test.after(() => host.close());
    return host;
  }

  /** Runs a command that keeps running, and gives the JSON that it prints first. */
  async start(...args) {
    const stdio = ["ignore", "pipe", "inherit"];
    this.process = spawn(TEMPI, ["weewar", ...args, ...this.data, "--json"], { stdio });
    for await (const line of createInterface(this.process.stdout)) {
      const said = JSON.parse(line);
      this.address = new URL(said.url).host;
      this.url ??= `http://${this.address}`;
      return said;
    }
    assert.fail(`tempi weewar ${args.join(" ")} did not start`);
  }

  /** `play`, with a map file's text and a bot. */
  play(map, bot = "scripted") {
    const file = this.file("map.json", map);
    return this.start("play", "--no-browser", "--port", "0", "--bot", bot, "--map", file);
  }

  /** Serves, again on the same port if it has before. With TEMPI_TLS set, behind nginx. */
  async serve(...args) {
    const isFirst = !this.url;
    if (process.env.TEMPI_TLS) this.url ??= `https://localhost:${await freePort()}`;
    const access = process.env.TEMPI_TLS ? ["--public-url", this.url] : ["--require-login"];
    const listen = ["--listen", this.address ?? "0", "--log", "error"];
    await this.start("serve", ...listen, ...access, ...args);
    if (process.env.TEMPI_TLS && isFirst) await this.#startProxy();
  }

  /** Runs nginx with the manual's own block, in which only names, ports and paths are changed. */
  async #startProxy() {
    const [key, certificate] = ["privkey.pem", "fullchain.pem"].map((it) => join(this.folder, it));
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], {
      stdio: "ignore",
    });
    const { port } = new URL(this.url);
    const block = /```nginx\n(.*?)```/s
      .exec(readFileSync(MANUAL, "utf8"))[1]
      .replace("listen 443", `listen 127.0.0.1:${port}`)
      .replaceAll("/etc/letsencrypt/live/weewar.example.org", this.folder)
      .replace("127.0.0.1:8151", this.address);
    const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (it) => `${it}_temp_path ${it};`,
    );
    const config = `daemon off; master_process off; pid nginx.pid; events {}
                    http { access_log off; ${paths.join(" ")} ${block} }`;
    const args = ["-p", this.folder, "-e", "nginx.log", "-c", this.file("nginx.conf", config)];
    this.proxy = spawn("/usr/sbin/nginx", args, { stdio: "inherit" });
    for (let up = false; !up; await sleep(20)) {
      assert.equal(this.proxy.exitCode, null, "nginx runs");
      const socket = connect(port, "127.0.0.1");
      up = await once(socket, "connect").catch(() => false);
      socket.destroy();
    }
  }

  /** Signs up without a browser, and gives a `fetch` of paths with that person's cookie. */
  async signUp(name) {
    const ask = (path, options = {}) =>
      fetch(`http://${this.address}${path}`, {
        redirect: "manual",
        ...options,
        headers: { ...ask.headers, ...options.headers },
      });
    ask.form = (path, fields) => ask(path, { method: "POST", body: new URLSearchParams(fields) });
    ask.json = (path, body) =>
      ask(path, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
    const reply = await ask.form("/signup", { name, password: "password" });
    ask.headers = { cookie: reply.headers.get("set-cookie").split(";")[0] };
    return ask;
  }

  run(...args) {
    return JSON.parse(execFileSync(TEMPI, ["weewar", ...args, "--json"], { encoding: "utf8" }));
  }

  /** One of the commands that work on the data folder. */
  command(...args) {
    return this.run(...args, ...this.data);
  }

  file(name, contents) {
    writeFileSync(join(this.folder, name), contents);
    return join(this.folder, name);
  }

  async kill(child = this.process) {
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async close() {
    await this.kill();
    await this.kill(this.proxy ?? null);
    rmSync(this.folder, { recursive: true });
  }
}

/** A map file of Plains. `pieces` gives the rest of each other tile, by "x,y". */
export function mapFile(name, width, height, pieces, players = 2) {
  const terrain = Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    return { x, y, type: "plain", ...pieces[`${x},${y}`] };
  });
  const credits = { initialCredits: 100, perBaseCredits: 100 };
  return JSON.stringify({ id: 0, name, creator: "", width, height, players, ...credits, terrain });
}

export const unit = (unitOwner, kind) => ({ unit: kind, unitOwner });
export const base = (startFaction) => ({ type: "city", startFaction });

/** The data that the server wrote into a page. */
export const dataIn = (page, id) => JSON.parse(page.split(`id="${id}">`)[1].split("</script>")[0]);
