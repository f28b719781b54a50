// Loaded with --import, it has a command report its own CPU time and peak memory as it ends.
process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const usage = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
  process.stderr.write(`\n${JSON.stringify(usage)}\n`);
});
