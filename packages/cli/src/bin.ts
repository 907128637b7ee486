import { createRequire } from "node:module";
import { guardProcess } from "./guard.js";

const argv = process.argv.slice(2);

guardProcess(async (host) => {
  if (argv[0] !== "--version") return (await import("./main.js")).main(argv, host);
  await host.out(`${createRequire(import.meta.url)("../package.json").version}\n`);
  return 0;
});
