// Measures how long a `quick` bot takes over its turns, first on an idle server and then while
// somebody else keeps 20 games of `deep` bots going: `node tests/fairness.js [GAMES]`.

import { dataIn, Host } from "./host.js";

const [GAMES, ROUNDS, LAKE] = [Number(process.argv[2] ?? 10), 8, 100001];

/** The milliseconds from each end of the player's turn until it is their turn again. */
async function waits(player) {
  const times = [];
  for (let game = 0; game < GAMES; game++) {
    const page = (await player.form("/new", { map: LAKE, level1: "quick" })).headers.get(
      "location",
    );
    let { news } = dataIn(await (await player(page)).text(), "live");
    const since = () => news.first + news.steps.length;
    for (let round = 0; round < ROUNDS && news.turn; round++) {
      const [began, order] = [performance.now(), { act: [{ do: "end_turn" }] }];
      news = await (await player.json(`${page}/order`, { since: since(), order })).json();
      while (news.turn === "red") {
        news = await (await player(`${page}/news?since=${since()}&stamp=${news.stamp}`)).json();
      }
      times.push(performance.now() - began);
    }
  }
  return times.sort((a, b) => a - b);
}

function report(what, times) {
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  const [median, most] = [times[times.length >> 1], times.at(-1)].map(Math.round);
  console.log(
    `${what}: ${times.length} turns, mean ${Math.round(mean)} ms, median ${median}, most ${most}`,
  );
  return mean;
}

const host = new Host();
try {
  await host.serve();
  const [greedy, player] = [await host.signUp("greedy"), await host.signUp("player")];
  const idle = report("idle", await waits(player));
  for (let game = 0; game < 20; game++) {
    await greedy.form("/new", { map: LAKE, seat0: "tempi", level0: "deep", level1: "deep" });
  }
  const busy = report("beside 20 deep games", await waits(player));
  const going = host.command("game", "list", "--unfinished").filter((game) => game.creator === 1);
  console.log(`ratio ${(busy / idle).toFixed(2)}, with ${going.length} deep games still going`);
} finally {
  await host.close();
}
