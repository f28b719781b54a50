import { fileURLToPath } from "node:url";

const isBuilt: boolean = import.meta.url.endsWith(".js");

/** The path of a file that ships with the package, whether this code runs from src/ or from dist/. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`${isBuilt ? "../../.." : "../.."}/${relative}`, import.meta.url));
}
