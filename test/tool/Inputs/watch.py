"""Steps ./app three times while `memprof top` watches it, then kills it."""

import os
import signal
import subprocess
import sys

PIPE = subprocess.PIPE
app = subprocess.Popen("./app", stdin=PIPE, stdout=PIPE, bufsize=0, env={"MEMPROF_OUTPUT": "app.mprof"})


def step():
    app.stdin.write(b"x")
    app.stdout.read(1)


def show_until(blocks):
    for line in top.stdout:
        print(line, end="")
        if line.endswith("Session\n") and blocks in line.split()[3:7]:
            return


step()
top = subprocess.Popen([sys.argv[1], "top", str(app.pid), "--interval", "20ms"], stdout=PIPE, text=True)
show_until("10")
for blocks in ("20", "30"):
    # Stopped, it cannot catch the program half-way through a step.
    top.send_signal(signal.SIGSTOP)
    os.waitpid(top.pid, os.WUNTRACED)
    step()
    top.send_signal(signal.SIGCONT)
    show_until(blocks)
app.kill()
top.communicate()
print("top ended with", top.returncode)
