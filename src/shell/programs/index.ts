import { compileTables, type Usages } from "../calls/usage.ts";
import { ARCHIVERS } from "./archivers.ts";
import { BUILTINS } from "./builtins.ts";
import { DATABASES } from "./databases.ts";
import { DEVELOPER_TOOLS } from "./developer-tools.ts";
import { DOCUMENTS } from "./documents.ts";
import { FILE_MOVERS } from "./file-movers.ts";
import { FIND } from "./find.ts";
import { FORGES } from "./forges.ts";
import { GIT } from "./git.ts";
import { INFRASTRUCTURE } from "./infrastructure.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { JAVASCRIPT } from "./javascript.ts";
import { NETWORK } from "./network.ts";
import { OUTWARD } from "./outward.ts";
import { PYTHON } from "./python.ts";
import { READERS } from "./readers.ts";
import { RUNNERS } from "./runners.ts";
import { SEARCHERS } from "./searchers.ts";
import { SHELLS } from "./shells.ts";
import { SYSTEM } from "./system.ts";
import { TASK_RUNNERS } from "./task-runners.ts";
import { TEXT_EDITORS } from "./text-editors.ts";
import { THROUGHLINE } from "./throughline.ts";
import { TOOLCHAINS } from "./toolchains.ts";
import { WRAPPERS } from "./wrappers.ts";
import { WRITERS } from "./writers.ts";

/** Every program that the reader knows, by its name and subcommands. */
export const USAGES: Usages = compileTables([
  ARCHIVERS,
  BUILTINS,
  DATABASES,
  DOCUMENTS,
  FILE_MOVERS,
  FIND,
  FORGES,
  GIT,
  INFRASTRUCTURE,
  INTERPRETERS,
  JAVASCRIPT,
  NETWORK,
  PYTHON,
  READERS,
  SEARCHERS,
  SHELLS,
  SYSTEM,
  TASK_RUNNERS,
  TEXT_EDITORS,
  THROUGHLINE,
  TOOLCHAINS,
  WRAPPERS,
  WRITERS,
  // Last, because they add subcommands to the programs above.
  DEVELOPER_TOOLS,
  OUTWARD,
  RUNNERS,
]);
