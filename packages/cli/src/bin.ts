import { guardProcess } from "./guard.js";
import { main } from "./main.js";

guardProcess((host) => main(process.argv.slice(2), host));
