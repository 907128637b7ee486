// Changesets leaves the root package alone. It holds the SDK, whose version every report records, so it takes that.
import { execSync } from "node:child_process";
import { readManifest } from "./workspace.js";

execSync(`npm pkg set version=${readManifest("packages/sdk").version}`, { stdio: "inherit" });
