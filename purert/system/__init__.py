"""What touches the operating system: whole-or-nothing files, and the pool of processes."""
