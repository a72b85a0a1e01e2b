//! ELIZA, Weewar's bot protocol: wire format, client and runner.
