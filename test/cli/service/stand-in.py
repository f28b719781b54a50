"""Stands in for systemctl or launchctl, by the name that it is run under. It starts what the service's file says."""

import os
import plistlib
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

home, args = os.environ["HOME"], sys.argv[1:]
with open(f"{home}/calls", "a") as calls:
    print(*args, file=calls)
pid_file = f"{home}/pid"


def running():
    try:
        with open(pid_file) as pid:
            state = subprocess.run(["ps", "-o", "stat=", "-p", pid.read()], capture_output=True, text=True).stdout
        return state.strip()[:1] not in ("", "Z")
    except FileNotFoundError:
        return False


def stop():
    if running():
        os.kill(int(Path(pid_file).read_text()), signal.SIGTERM)
    while running():
        time.sleep(0.02)
    if os.path.exists(pid_file):
        os.remove(pid_file)


def start(command):
    with open(f"{home}/log", "a") as log:
        child = subprocess.Popen(command, env={"HOME": home}, cwd="/", stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    with open(pid_file, "w") as pid:
        pid.write(str(child.pid))


if os.path.exists(f"{home}/no-bus"):
    sys.exit("Failed to connect to bus: No medium found")
if sys.argv[0].endswith("systemctl"):
    assert args[0] == "--user"
    if args[1] == "is-active":
        sys.exit(0 if running() else 3)
    if args[1] in ("restart", "disable"):
        stop()
    if args[1] == "restart":
        line = re.search("^ExecStart=(.*)", Path(f"{home}/.config/systemd/user/{args[2]}").read_text(), re.M)[1]
        start(shlex.split(re.sub(r"([%$])\1", r"\1", line)))
elif args[0] == "print":
    if not os.path.exists(pid_file):
        sys.exit(113)
    print("\tstate =", "running" if running() else "not running")
elif args[0] == "bootout":
    stop()
elif args[0] == "bootstrap":
    if os.path.exists(pid_file):
        sys.exit("Bootstrap failed: 5: Input/output error")
    start(plistlib.loads(Path(args[2]).read_bytes())["ProgramArguments"])
