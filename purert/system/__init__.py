"""What touches the operating system: whole-or-nothing files, and the pool of processes."""

import signal

# Besides Ctrl-C, the signals on which a command clears up and ends. Each system has only some.
ENDING_SIGNALS = tuple(
    getattr(signal, name)
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
    if hasattr(signal, name)
)
