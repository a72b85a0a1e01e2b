//! The site's browser code, against the executable.
#![cfg(feature = "online")]

use std::process::Command;

fn run_in_node(file: &str, settings: &[(&str, &str)]) {
    let status = Command::new("node")
        .args(["--test-reporter=spec", file])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../weewar/server/web"))
        .env("TEMPI", env!("CARGO_BIN_EXE_tempi"))
        .envs(settings.iter().copied())
        .status()
        .expect("node is installed");
    assert!(status.success());
}

#[test]
#[ignore = "needs node, chromium, and `npm ci` in weewar/server/web"]
fn the_site_works_in_chromium() {
    run_in_node("tests/site.test.js", &[]);
}

#[test]
#[ignore = "needs node, firefox-esr, nginx, openssl, and `npm ci` in weewar/server/web"]
fn the_site_works_in_firefox_and_behind_tls() {
    run_in_node("tests/site.test.js", &[("TEMPI_BROWSER", "firefox"), ("TEMPI_TLS", "1")]);
}

#[test]
#[ignore = "needs node"]
fn no_order_is_lost_or_doubled() {
    run_in_node("tests/sequences.test.js", &[]);
}
