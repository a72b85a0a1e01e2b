//! A Weewar server for bots and browsers.
