//! The adapter, on real databases.
