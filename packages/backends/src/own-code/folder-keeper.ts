import { DecGuardError } from "@decguard/contracts";

/**
 * A module shares this process, whose paths to the dataset and the report start from the working folder. This returns a
 * function that runs the module's code, and if that has moved the folder, moves it back and fails.
 */
export function folderKeeper(file: string) {
  let folder = process.cwd();
  let running = 0;

  function requireFolder(): void {
    running--;
    if (process.cwd() === folder) return;
    process.chdir(folder);
    const problem = `the module ${file} calls process.chdir, which would move DecGuard's own paths`;
    const advice = "make its paths from import.meta.dirname, or start DecGuard in the folder that it needs";
    throw new DecGuardError("plugin", `${problem}; ${advice}`);
  }

  return <Result>(action: () => Promise<Result>) => {
    // Between calls, an application that uses the SDK may change its own folder.
    if (running === 0) folder = process.cwd();
    running++;
    return action().finally(requireFolder);
  };
}
