"""The store: raw blobs, immutable snapshots and the results of real loads."""
