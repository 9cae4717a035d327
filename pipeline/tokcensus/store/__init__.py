"""The store: raw blobs, immutable snapshots, and derived facts that can be thrown away."""
