"""Speed and memory beside the peers: what the `bench` target's rules call."""
