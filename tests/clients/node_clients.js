// Drives the daemon on the given port with node-redis and ioredis, at their default settings.
import assert from "node:assert/strict";
import { once } from "node:events";
import Redis from "ioredis";
import { createClient } from "redis";

const port = Number(process.argv[2]);
const population = (reply) => (Array.isArray(reply) ? reply[3] : reply.population);
const generation = (reply) => (Array.isArray(reply) ? reply[1] : reply.generation);

async function nodeRedis() {
  const client = await createClient({ socket: { host: "127.0.0.1", port }, name: "universe=node-redis" }).connect();
  const listener = await client.duplicate().connect();
  await client.sendCommand(["create", "node-redis"]);
  let hear;
  const heard = new Promise((resolve) => (hear = resolve));
  await listener.subscribe("ticks:node-redis", (message) => hear(message));
  const replies = await client.multi().addCommand(["load", "glider"]).addCommand(["tick"]).exec();
  assert.equal(population(replies[1]), 5);
  assert.match(await heard, /generation=1 population=5/);
  await assert.rejects(client.sendCommand(["tick", "soon"]), /ERR syntax/);
  await client.sendCommand(["wipe"]);
  assert.equal(generation(await client.sendCommand(["tick", "until=9007199254740993"])), "9007199254740993");
  await Promise.all([client.close(), listener.close()]);
}

async function ioredis() {
  const client = new Redis(port, "127.0.0.1", { connectionName: "universe=ioredis" });
  const listener = client.duplicate();
  // Subscribing before this races with ioredis's own ready check.
  await once(listener, "ready");
  await client.call("create", "ioredis");
  await listener.subscribe("ticks:ioredis");
  const heard = new Promise((resolve) => listener.on("message", (_, message) => resolve(message)));
  const replies = await client.pipeline().call("load", "glider").call("tick").call("cells").exec();
  assert.equal(population(replies[1][1]), 5);
  assert.equal(replies[2][1].length, 5);
  assert.match(await heard, /generation=1 population=5/);
  client.disconnect(true);
  await once(client, "ready");
  assert.equal((await client.call("cells")).length, 5);
  await Promise.all([client.quit(), listener.quit()]);
}

await nodeRedis();
await ioredis();
console.log("ok");
