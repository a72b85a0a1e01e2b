//! The site, in real Chromium.
#![cfg(feature = "online")]

use std::process::Command;

#[test]
#[ignore = "needs node, chromium, and `npm ci` in weewar/server/web"]
fn the_site_works_in_a_browser() {
    let status = Command::new("node")
        .args(["--test-reporter=spec", "tests/site.test.js"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../weewar/server/web"))
        .env("TEMPI", env!("CARGO_BIN_EXE_tempi"))
        .status()
        .expect("node is installed");
    assert!(status.success());
}
