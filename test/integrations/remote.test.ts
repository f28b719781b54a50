import { expect, test } from "vitest";
import { projectAt } from "../../src/integrations/workplace/remote.ts";
import { findWorkplace } from "../../src/integrations/workplace/workplace.ts";
import { git, makeRepository, temporaryDirectory } from "../support/git.ts";

test.each([
  ["git@github.com:Acme/shop.git", "acme/shop"],
  ["github-work:acme/shop", "acme/shop"],
  ["https://github.com/acme/shop/", "acme/shop"],
  ["https://user:made-up@github.com/acme/shop.git?token=made-up", "acme/shop"],
  ["ssh://git@gitlab.example:2222/acme/web/api.git", "acme/web/api"],
  ["git@ssh.dev.azure.com:v3/acme/web/api", "acme/web/api"],
  ["https://acme@dev.azure.com/acme/web/_git/api", "acme/web/api"],
  ["https://bitbucket.example/scm/web/api.git", "web/api"],
  ["/srv/git/shop.git", undefined],
  ["../odd:name", undefined],
  ["file:///srv/git/shop.git", undefined],
])("%s is the project %s", (address, project) => {
  expect(projectAt(address)).toBe(project);
});

test("two clones of one repository are one project, and two folders of one name are two", async () => {
  const projectOf = async (folder, address, source = "remote") => {
    const { repository } = makeRepository(temporaryDirectory(), folder);
    if (address) git(repository, "remote", "set-url", "origin", address);
    return (await findWorkplace({ directory: repository, agent: "a", env: { THROUGHLINE_PROJECT_FROM: source } }))
      .project;
  };
  expect(await projectOf("api", "git@git.example:web/api.git")).toBe("web/api");
  expect(await projectOf("api-2", "https://git.example/web/api")).toBe("web/api");
  expect(await projectOf("api", "git@git.example:billing/api.git")).toBe("billing/api");
  expect(await projectOf("api", undefined)).toBe("api");
  expect(await projectOf("api", "git@git.example:web/api.git", "")).toBe("api");
  await expect(projectOf("api", undefined, "origin")).rejects.toThrow('"folder" or "remote"');
});
